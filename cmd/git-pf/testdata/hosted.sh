# hosted.sh gives the repository a bare origin, and a plain clone ../host that stands for its host or a teammate.
set -e
git init -q --bare ../origin.git
git remote add origin ../origin.git
git push -q -u origin main
git clone -q ../origin.git ../host
git -C ../host config user.name Host
