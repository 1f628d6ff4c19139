package testrun

// scriptLinters are those of Ruby, PHP and Kotlin, which go with any of their test runners. One that is
// started by its path, as vendor/bin/phpcs is, shows as the first argument of its interpreter.
var scriptLinters = []linter{
	{"rubocop", "*"}, {"standardrb", "*"},
	{"bundle", `" exec rubocop "* | " exec standardrb "*`},
	{"ruby", `*"bin/rubocop "* | *"bin/standardrb "* | *"bin/bundle exec rubocop "* | *"bin/bundle exec standardrb "*`},
	{"phpcs", "*"}, {"php-cs-fixer", "*"}, {"phpstan", "*"}, {"psalm", "*"},
	{"php", `*bin/phpcs\ * | *bin/php-cs-fixer\ * | *bin/phpstan\ * | *bin/psalm\ * | *bin/pint\ * | *phpcs.phar\ * | *php-cs-fixer.phar\ * | *phpstan.phar\ * | *psalm.phar\ *`},
	{"ktlint", "*"}, {"detekt", "*"}, {"detekt-cli", "*"},
}
