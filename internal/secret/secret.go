// Package secret finds and masks secrets in text, and tells by its path whether a file may hold some.
package secret

import (
	"path"
	"slices"
	"strings"
)

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// nameHas reports whether a file's name has one of the listed words.
func nameHas(name, list string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._-", r) })
	return slices.ContainsFunc(words, func(word string) bool { return listed(list, word) })
}

func isSampleOrSource(name string) bool {
	return nameHas(name, "example examples sample template tmpl tpl dist") ||
		listed(".go .js .jsx .mjs .cjs .ts .tsx .mts .cts .py .rb .rs .java .kt .php .c .h .cpp .cs .swift .md", path.Ext(name))
}

// IsEnvFile judges a name in lower case. A sample such as .env.example is none.
func IsEnvFile(name string) bool { return strings.HasPrefix(name, ".env") && !isSampleOrSource(name) }

// IsPublicKey judges a name in lower case.
func IsPublicKey(name string) bool {
	return path.Ext(name) == ".pub" || nameHas(name, "pub public pubkey publickey") && !nameHas(name, "private")
}

// IsCredential judges a name in lower case: a private key, a key store or a file of passwords.
func IsCredential(name string) bool {
	ending := path.Ext(name)
	if listed(".pem .key .p8 .p12 .pfx .ppk .jks .keystore", ending) {
		return !IsPublicKey(name)
	}
	for kind := range strings.FieldsSeq("id_rsa id_dsa id_ecdsa id_ed25519") {
		if strings.HasPrefix(name, kind) {
			return !IsPublicKey(name) && !isSampleOrSource(name)
		}
	}
	return listed(".netrc _netrc .npmrc .pypirc .pgpass .git-credentials .htpasswd credentials", name) ||
		listed("credentials .credentials", strings.TrimSuffix(name, ending)) && listed(".json .yaml .yml .toml .ini .xml .csv", ending)
}

// IsEnvOrKeys judges by its path whether a file is there for secrets alone, which its content need not show.
func IsEnvOrKeys(file string) bool {
	name := path.Base(strings.ToLower(file))
	return IsEnvFile(name) || path.Ext(name) == ".env" || IsCredential(name) && !listed(".npmrc .pypirc", name)
}

// Folders lists where tools keep their keys in the home folder.
func Folders() []string {
	return []string{"~/.ssh", "~/.aws", "~/.gnupg", "~/.azure", "~/.config/gcloud", "~/.config/gh/hosts.yml", "~/.kube/config", "~/.docker/config.json"}
}

// MayBeIn judges a file by its path, which has slashes.
func MayBeIn(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	inFolder := slices.ContainsFunc(Folders(), func(folder string) bool {
		return strings.Contains("/"+file+"/", strings.TrimPrefix(folder, "~")+"/")
	})
	return inFolder || IsEnvFile(name) || IsCredential(name) || listed(".env .tfvars .tfstate", path.Ext(name)) ||
		nameHas(strings.ReplaceAll(file, "/", "."), "secret secrets") && !isSampleOrSource(name)
}
