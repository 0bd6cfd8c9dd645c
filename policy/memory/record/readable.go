package record

import "strings"

// readable turns a record's own lines into headings, and indents what they quote. The frame is only for the model.
func readable(record string) string {
	opening, body, _ := strings.Cut(strings.TrimSpace(record), ">\n")
	own := "[" + strings.TrimPrefix(opening, "<carried-record ") + "] "
	var text strings.Builder
	for line := range strings.Lines(body[:strings.LastIndexByte(body, '\n')+1]) {
		switch heading, isOwn := strings.CutPrefix(line, own); {
		case !isOwn:
			text.WriteString("  " + line)
		case heading != introduction+"\n":
			text.WriteString("\n" + heading)
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "\n" + strings.TrimSuffix(text.String(), "\n")
}
