package command

// The commands that deal with the compaction in force.
type (
	// Show shows its summary and record, Raw as the model gets them.
	Show struct{ Raw bool }
	// Undo takes it back.
	Undo struct{}
	// Redo takes back an undo, or writes its summary again.
	Redo struct{ Focus string }
	// Edit opens its summary in an editor.
	Edit struct{}
)

func (Show) isCommand() {}
func (Undo) isCommand() {}
func (Redo) isCommand() {}
func (Edit) isCommand() {}

func parseRedo(focus string) (Command, error) { return Redo{Focus: focus}, checkFocus(focus) }
