package record

import (
	"slices"
	"strings"
)

// isSecret says that a run of text may be a key or a password, by its looks or by the text around it.
// It errs towards yes: a name that is left out costs little.
func isSecret(before, run, after string) bool {
	return looksRandom(run) || hasKeyPrefix(run) || strings.HasPrefix(after, "@") && strings.HasSuffix(before, ":") || followsAnnouncement(before)
}

func hasKeyPrefix(run string) bool {
	return slices.ContainsFunc([]string{"sk-", "sk_", "pk_", "rk_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xox", "AKIA", "AIza", "eyJ", "whsec_"},
		func(prefix string) bool { return strings.HasPrefix(run, prefix) })
}

// withoutRandomFolders is the end of a file's path, after any folder whose name looks like a key, as a temporary one does.
func withoutRandomFolders(file string) string {
	for end := len(file); end > 0; {
		start := strings.LastIndexByte(file[:end], '/')
		if end < len(file) && looksRandom(file[start+1:end]) {
			return file[end+1:]
		}
		end = start
	}
	return file
}

func looksRandom(run string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(run, func(r rune) bool { return strings.ContainsRune(`_./-\`, r) }), isJumble)
}

// isJumble says that letters and digits, or small letters and capitals, are mixed more than in words.
func isJumble(stretch string) bool {
	var digits, capitals, smalls, turns int
	for i := range len(stretch) {
		switch b := stretch[i]; {
		case isDigit(b):
			digits++
		case isUpper(b):
			capitals++
		case isLower(b):
			smalls++
		}
		if i > 0 && isDigit(stretch[i]) != isDigit(stretch[i-1]) {
			turns++
		}
	}
	size := digits + capitals + smalls
	if size == digits {
		return size > len("20060102150405") // A time often names a file.
	}
	return size >= 8 && (turns >= 3 || digits >= 4) || size >= 12 && smalls > 0 && 5*(capitals+digits) >= 2*size || size > 40
}

// followsAnnouncement knows the value in `PASSWORD="…"`, `token: …`, `--api-key …` and `Bearer …`.
func followsAnnouncement(before string) bool {
	const reach = 60
	before = before[max(len(before)-reach, 0):]
	label := strings.TrimRight(before, " \t=:\"'`")
	isAssigned := strings.ContainsAny(before[len(label):], "=:")
	label = strings.TrimSuffix(label, " is")
	label = label[strings.LastIndexAny(label, " \t\n")+1:]
	return (isAssigned || strings.HasPrefix(label, "-") || label == "Bearer" || strings.EqualFold(label, "password")) && announcesSecret(label)
}

func announcesSecret(label string) bool {
	label = strings.ToLower(label)
	return slices.ContainsFunc([]string{"key", "token", "secret", "password", "passwd", "pass", "pwd", "passphrase", "bearer", "authorization", "credentials"},
		func(word string) bool { return strings.HasSuffix(label, word) })
}
