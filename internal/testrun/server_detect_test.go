package testrun

import "testing"

func TestDetectServer(t *testing.T) {
	scripts := func(text string) tree { return tree{"package.json": `{"scripts": {` + text + `}}`} }
	const express = `}, "dependencies": {"express": "5"`
	for _, c := range []struct {
		files tree
		want  string
	}{
		{scripts(`"dev": "vite", "start": "vite preview"`), "npm run dev"},
		{scripts(`"dev": "PORT=3 next dev --turbo"`), "npm run dev"},
		{scripts(`"dev": "concurrently 'tsc -w' 'vite --host'"`), "npm run dev"},
		{scripts(`"dev": "tsc --watch", "start": "ng serve"`), "npm run start"},
		{scripts(`"dev": "node --test --watch", "start": "node app.js"` + express), "npm run start"},
		{scripts(`"dev": "vitest"`), ""},
		{scripts(`"dev": "vite build --watch"`), ""},
		{scripts(`"start": "node cli.js"`), ""},
		{tree{"bin/dev": "", "config.ru": ""}, "bin/dev"},
		{tree{"bin/dev": ""}, ""},
	} {
		if got := DetectServer(lay(t, c.files).Root); got != c.want {
			t.Errorf("%v: got %q, want %q", c.files, got, c.want)
		}
	}
}
