package protocol

// Event is something that happened in the host.
type Event interface{ isEvent() }

// Action is something that the host must do. Each says what the host owes in return.
type Action interface{ isAction() }

// Events has one value of each event type.
var Events = []Event{
	Surveyed{},
	Summarized{},
	RecordBuilt{},
	Configured{},
	ModelFound{},
	ConfigRead{},
	SettingChosen{},
	ConsentGiven{},
	CompactReturned{},
	PiCompacting{},
	WaitAborted{},
	PiCompactionFailed{},
	Commanded{},
	Completing{},
	Edited{},
	Forgot{},
	Opened{},
	Prompted{},
	TurnStarted{},
	Requesting{},
	Replied{},
	TurnEnded{},
	Settled{},
	BranchChanged{},
	Closing{},
	TimerFired{},
	WarmingDue{},
	ConversationRead{},
	ReadingEnded{},
}

// Actions has one value of each action type.
var Actions = []Action{
	Survey{},
	Summarize{},
	Cancel{},
	BuildRecord{},
	DropRecord{},
	Tell{},
	OfferRecall{},
	FindModel{},
	ReadConfig{},
	SaveConfig{},
	ShowSettings{},
	AskConsent{},
	WatchTurns{},
	LowerWindow{},
	Commit{},
	Compact{},
	Release{},
	Trim{},
	Overlay{},
	Edit{},
	Forget{},
	GuardThinking{},
	Announce{},
	Suggest{},
	Notify{},
	SetFooter{},
	KeepTranscript{},
	Preview{},
	Persist{},
	SetTimer{},
	Warm{},
	ReadConversations{},
	StopReading{},
	ShowProgress{},
	Failed{},
}
