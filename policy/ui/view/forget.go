package view

import (
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/protocol"
)

// Forgot answers /auto-compact forget. It never repeats the text.
func Forgot(result protocol.Forgot) Reply {
	return func(*Scene) protocol.Action {
		switch {
		case result.TooShort:
			return warning(fmt.Sprintf("Nothing was forgotten: that message has under %d characters.", protocol.LeastForgotten))
		case !result.Found && result.User != 0:
			return warning(fmt.Sprintf("Nothing was forgotten: there is no message \"user %d\". /auto-compact show has their numbers.", result.User))
		case !result.Found:
			return warning("Nothing was forgotten: that text is not in this conversation. Type it exactly, with the same capitals and spaces.")
		}
		text := "Forgotten. Summaries, your kept messages and the model's look-ups now have [hidden] in its place.\nIt remains:\n- in this conversation's file\n"
		if result.InContext > 0 {
			text += "- in " + display.Count(result.InContext, "recent message") + " that the model sees until a compaction\n"
		}
		text += "- in what /compact and Pi's own compactions read\n"
		if result.User != 0 {
			text += "- wherever only a part of it was repeated, until you forget that part\n"
		}
		return info(text + "If it is a password or a key, change it.")
	}
}
