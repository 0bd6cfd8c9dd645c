package protocol

// How a host treats some events and actions. The loader's lists are generated from these functions.

// AsksPi says that an event comes with Pi's own figure for the context. That is worth its cost only where a step can
// compact or show the size.
func AsksPi(event Event) bool {
	switch event.(type) {
	case TurnEnded, Settled, Commanded:
		return true
	default:
		return false
	}
}

// RestoresWindow says that a lowered window is taken back before an event, since Pi has made its check or will not make it.
func RestoresWindow(event Event) bool {
	switch event.(type) {
	case Configured, TurnStarted, Settled, PiCompactionFailed, Closing:
		return true
	default:
		return false
	}
}

// FailsAlone names, for the user, an event or an action that compacting does not depend on. It is empty for any other.
// When one fails, the host says so and goes on. It neither tries again nor counts it as a reason to give up.
func FailsAlone(eventOrAction any) string {
	switch eventOrAction.(type) {
	case Commanded, Edited, Edit, Preview, Tell, Forget, Forgot:
		return "the command"
	case Completing:
		return "completing the command"
	case SettingChosen, ShowSettings, ReadConfig, SaveConfig, ConfigRead, AskConsent, ConsentGiven:
		return "the change of settings"
	case ConversationRead, ReadingEnded, ShowProgress:
		return "working out the savings"
	case WarmingDue:
		return "deciding whether to keep the cache warm"
	case Preload, Preloaded:
		return "having the server read the compacted context"
	case BuildRecord:
		return "keeping your messages verbatim"
	case FindModel:
		return "looking up the summarizer"
	case OfferRecall:
		return "switching the recall tool"
	case Announce:
		return "telling other extensions of a compaction"
	case Notify, SetFooter:
		return "showing a message"
	default:
		return ""
	}
}

// Failed says that the step's event, which fails alone, has failed. The machine can go on.
type Failed struct {
	Cause string `json:"cause"`
}

func (Failed) isAction() {}
