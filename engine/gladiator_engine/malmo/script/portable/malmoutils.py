"""What a script gets for `import malmoutils`, unless it brings its own."""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.host import AgentHost
    from gladiator_engine.malmo.script.recording import MissionRecordSpec


def fix_print() -> None:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(line_buffering=True)


def parse_command_line(agent_host: "AgentHost", argv: "list[str] | None" = None) -> None:
    agent_host.addOptionalStringArgument("recording_dir,r", "a folder for recordings", "")
    agent_host.addOptionalFlag("record_video,v", "request video")
    try:
        agent_host.parse(sys.argv if argv is None else argv)
    except RuntimeError as error:
        print(f"ERROR: {error}\n{agent_host.getUsage()}")
        sys.exit(1)
    if agent_host.receivedArgument("help"):
        print(agent_host.getUsage())
        sys.exit(0)


def get_video_xml(agent_host: "AgentHost") -> str:
    wanted = agent_host.receivedArgument("record_video")
    return "<VideoProducer><Width>860</Width><Height>480</Height></VideoProducer>" if wanted else ""


def get_recordings_directory(agent_host: "AgentHost") -> str:
    folder = str(agent_host.getStringArgument("recording_dir"))
    if folder:
        Path(folder).mkdir(parents=True, exist_ok=True)
    return folder


def get_default_recording_object(agent_host: "AgentHost", filename: str) -> "MissionRecordSpec":
    record: MissionRecordSpec = importlib.import_module("MalmoPython").MissionRecordSpec()
    folder = get_recordings_directory(agent_host)
    if folder:
        record.setDestination(str(Path(folder, f"{filename}.tgz")))
        record.recordRewards()
        record.recordObservations()
        record.recordCommands()
        if agent_host.receivedArgument("record_video"):
            record.recordMP4()
    return record
