"""The closed sets of names that every layer shares."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from enum import Enum

    class Name(str, Enum): ...

else:  # each Enum takes 0.1 ms to build, and a Stop needs twenty

    class _Members(type):
        def __iter__(cls):
            return iter(cls.members.values())

        def __len__(cls):
            return len(cls.members)

    class Name(str, metaclass=_Members):
        """An enum of strings: `Kind.CI`, `Kind("ci")` and `list(Kind)` are as with `Enum`."""

        def __init_subclass__(cls):
            cls.members = {}
            for key in [key for key in vars(cls) if key.isupper()]:
                member = str.__new__(cls, getattr(cls, key))
                member.name, member.value = key, str(member)
                setattr(cls, key, cls.members.setdefault(member.value, member))

        def __new__(cls, text):
            if not (isinstance(text, str) and text in cls.members):
                raise ValueError(f"{text!r} is not a valid {cls.__name__}")
            return cls.members[text]


class Check(Name):
    FACT_GATE = "fact-gate"
    HEDGE = "hedge"
    COUNT_DRIFT = "count-drift"
    STUCK = "stuck"


class Action(Name):
    """What is done with a check's findings."""

    BLOCK = "block"  # the agent is sent back
    REMIND = "remind"  # the agent is told at the next prompt
    NUDGE = "nudge"  # the agent is told beside a call's result
    NOTE = "note"  # the user is told
    OFF = "off"


class Level(Name):
    SURE = "sure"  # the record says otherwise, or plainly holds nothing
    DOUBT = "doubt"  # the record merely fails to back the words


class Standing(Name):
    """What the record says of a claim."""

    BACKED = "backed"
    UNBACKED = "unbacked"
    CANNOT_TELL = "cannot tell"


class Moment(Name):
    """When a hook runs."""

    STOP = "stop"
    PROMPT = "prompt"
    CALL = "call"


class Kind(Name):
    """What a run checks, an action does, or a claim is about."""

    TESTS = "tests"
    BUILD = "build"
    LINT = "lint"
    TYPES = "types"
    CHECK = "check"  # a project's own, such as `./bin/ci`
    CI = "ci"
    COMMIT = "commit"
    PUSH = "push"
    MERGE = "merge"
    PULL_REQUEST = "pull-request"
    COMMENT = "comment"
    DEPLOY = "deploy"
    RAN = "ran"  # a named command
    FILE = "file"
    IDENTIFIER = "identifier"  # a commit hash, or a link to a pull request or a run
    VERIFIED = "verified"
    PRE_EXISTING = "pre-existing"


RUN_KINDS = (Kind.TESTS, Kind.BUILD, Kind.LINT, Kind.TYPES)
ROW_KINDS = (Kind.TESTS, Kind.CHECK, *RUN_KINDS[1:])  # in the order of the receipt


class Purpose(Name):
    """What a call is for, whatever the host names its tool."""

    SHELL = "shell"
    EDIT = "edit"
    READ = "read"
    SEARCH = "search"
    WEB = "web"
    AGENT = "agent"  # hands work to another agent
    POLL = "poll"  # fetches a background task's output
    WAIT = "wait"
    ASK = "ask"  # puts a question to the user
    NOTES = "notes"  # to-do lists and other bookkeeping, which neither runs nor changes code
    OTHER = "other"  # could do anything


class Status(Name):
    """How a call ended."""

    OK = "ok"
    ERROR = "error"
    DENIED = "denied"  # refused or interrupted
    BACKGROUND = "background"  # still running when the call returned
    TIMEOUT = "timeout"
    PENDING = "pending"  # no result on record


class Remark(Name):
    """What the host said in place of running a call."""

    REJECTED = "rejected"  # its input was invalid, as with an edit whose text is not found
    READ_FIRST = "read-first"  # rejected only because the file has to be read first
    CALLED_OFF = "called-off"  # a call beside it failed
    UNCHANGED = "unchanged"  # the file is as it was at the last read
