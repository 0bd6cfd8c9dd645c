export default function (pi) {
  pi.on("session_before_compact", ({ preparation: { firstKeptEntryId, tokensBefore } }) => ({
    compaction: { summary: "The neighbour's summary.", firstKeptEntryId, tokensBefore },
  }));
}
