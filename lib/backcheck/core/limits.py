"""How much backcheck will read. Past a limit, the answer is "cannot tell"."""

MB = 1024 * 1024

PAYLOAD_BYTES = 32 * MB
MESSAGE_CHARS = 100_000
SENTENCE_TOKENS = 300  # anything longer is a dump, and is not read for claims or counts
COMMAND_CHARS = 100_000
COMMAND_PARTS = 1000  # simple commands in one line
CLAIMS = 200  # judged in one message
OUTPUT_CHARS = 200_000  # of one call; the start and the end are kept
TRANSCRIPT_BYTES = 64 * MB  # read from one file by one hook, and the longest line
REWIND_BYTES = 16 * MB  # of an abandoned branch
SETTINGS_BYTES = 4 * MB
SETTING_ITEMS = 2000  # in one list of a project's config file; the user's own has no limit
SETTING_CHARS = 500  # in one item or value there
SETTING_LIST_CHARS = 100_000  # in all the items of one list there
STEPS = 600  # looked through for evidence
