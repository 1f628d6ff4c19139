package upkeep

import (
	"path"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// A package's modules may have any name, so pip is never certain.
var pip = ecosystem{manifest: "pyproject.toml", named: pipModule, lacks: pipLacks}

// standardModules are those of Python 3.8 to 3.14. The last line has what comes with pip, and well-known modules whose names are no part of their package's.
const standardModules = `abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii binhex bisect builtins bz2 cProfile
	calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent configparser contextlib contextvars copy
	copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest dummy_threading email encodings ensurepip enum errno
	faulthandler fcntl filecmp fileinput fnmatch formatter fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib
	heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox
	mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse
	os ossaudiodev parser pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
	pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil
	signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct
	subprocess sunau symbol symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios test textwrap this threading time timeit tkinter
	token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref
	webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
	pip setuptools pkg_resources cv2 sklearn skimage bs4 fitz google bson gi mpl_toolkits MySQLdb win32api win32com win32con pythoncom pywintypes`

func pipModule(n *syntax.Node) string {
	dotted := n.Parent
	if dotted.Kind() != "dotted_name" || dotted.Start != n.Start {
		return ""
	}
	statement := dotted.Parent
	if statement.Kind() == "aliased_import" {
		statement = statement.Parent
	}
	if statement.Kind() != "import_statement" && dotted.FieldName() != "module_name" || strings.HasPrefix(n.Text(), "_") || terms.OneOf(n.Text(), standardModules) ||
		strings.Contains(n.File.Text, "# /// script") { // Such a script lists what it needs.
		return ""
	}
	return n.Text()
}

func pipLacks(repo *review.Repository, file, name string) (lacking, certain bool) {
	// "PyYAML" gives yaml, and "djangorestframework" rest_framework.
	plain := strings.NewReplacer("-", "", "_", "", ".", "")
	name = plain.Replace(strings.ToLower(name))
	for dir := range above(file) {
		for _, manifest := range []string{"pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile"} {
			text := textOf(repo.File(review.After, path.Join(dir, manifest)))
			if strings.Contains(plain.Replace(strings.ToLower(text)), name) {
				return false, false
			}
			// Some hold only the settings of tools.
			lacking = lacking || text != "" && (manifest == "requirements.txt" || terms.HoldsAny(text, "dependencies", "install_requires", "[packages]"))
		}
	}
	for dir := range above(file) {
		for _, lock := range []string{"uv.lock", "poetry.lock", "pdm.lock"} {
			if text, unreadable := repo.Load(review.After, path.Join(dir, lock)); unreadable != "" || strings.Contains(plain.Replace(textOf(text)), `name = "`+name+`"`) {
				return false, false
			}
		}
	}
	return lacking, false
}
