package syntax

// others are the formats of which little more than the ending is known.
func others() Language {
	return Language{endings: ".map", Generated: []string{".min.css", ".js.map"}, some: map[Trait]string{
		Code:    ".fs .vb .m .mm .groovy .clj .ex .erl .hs .ml .lua .pl .pm .r .jl .zig .nim .ps1 .zsh .sql .prisma",
		Product: ".ex .m .sql .html .erb .tmpl .proto .graphql", HoldsScripts: ".html",
		Template:    ".html .htm .erb .haml .slim .hbs .handlebars .ejs .njk .jinja .jinja2 .j2 .twig .liquid .cshtml .razor .tmpl .gohtml .templ .heex .pug .jsp",
		Declarative: ".yml .yaml .toml .tf .css .scss .sql .prisma .graphql .proto .xml .gradle",
		Settings:    ".yml .yaml .toml", Schema: ".sql .prisma .graphql .proto", Alters: ".sql", ListsRunners: ".xml .gradle .toml .cfg",
		SlashComments: ".fs .m .mm .groovy .gradle .zig .prisma .proto .html .css .scss .less .jsonc",
		HashComments:  ".zsh .ps1 .pl .r .jl .nim .ex .gd .yml .yaml .toml .tf .graphql .cmake .mk .conf .env",
		DashComments:  ".sql .lua .hs", TagComments: ".md .xml .svg .erb",
	}}
}

func elixirScript() Language {
	return Language{endings: ".exs", traits: Code | HashComments, Tests: Tests{Line: `(?m)^\s*test[ (]\s*"`}}
}
