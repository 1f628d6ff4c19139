sed 's/1 2 3/1 2 3 4/' "$SAMPLE/green/upload.sh" >upload.sh
git pf commit -t fix -m "try four times" --task 1 upload.sh
git pf task done 1
git pf next -m "Tries four times"
