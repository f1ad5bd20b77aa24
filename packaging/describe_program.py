"""Writes the manual page and the shells' completions from what `baleen --help` and each subcommand's help print."""

import argparse
import os
import re
import shlex
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

HERE = Path(__file__).parent
# Where the help's second column starts. A longer first column puts the second on the next line.
COLUMN = 35
PATH_WORDS = re.compile(r"PATH|FILE|DIR|FOLDER|OUT")


@dataclass
class Entry:
    term: str
    meaning: str

    @property
    def names(self) -> list[str]:
        """`-h,--help` has two, and so has `encrypt, decrypt --key-file PATH`."""
        return self.term.replace(", ", ",").split()[0].split("{")[0].split(",")

    @property
    def value(self) -> str:
        return self.term.replace(", ", ",").partition(" ")[2]

    @property
    def choices(self) -> list[str]:
        """The words of `auto|gpu|cpu`. Capitals stand for what the user makes up."""
        return [word for word in self.value.split("|") if "|" in self.value and re.fullmatch(r"[a-z0-9-]+", word)]

    @property
    def takes_path(self) -> bool:
        return bool(PATH_WORDS.search(self.value))


@dataclass
class Help:
    summary: str
    usage: str
    sections: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def flags(self) -> list[Entry]:
        return [entry for entries in self.sections.values() for entry in entries if entry.term.startswith("-")]

    @property
    def commands(self) -> list[Entry]:
        return [entry for title, entries in self.sections.items() if "commands" in title.lower() for entry in entries]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def parse_help(text: str) -> Help:
    summary, _, rest = text.partition("\nUsage: ")
    usage, *lines = rest.splitlines()
    parsed = Help(summary, usage)
    entries: list[Entry] = []
    for line in filter(str.strip, lines):
        if not line.startswith(" "):
            entries = parsed.sections.setdefault(line.rstrip(":"), [])
        elif line[:COLUMN].isspace():
            entries[-1].meaning = f"{entries[-1].meaning} {line.strip()}".strip()
        elif line[COLUMN - 1 : COLUMN] == " ":
            entries.append(Entry(line[:COLUMN].strip(), line[COLUMN:].strip()))
        else:
            entries.append(Entry(line.strip(), ""))
    return parsed


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def roff_entries(entries: list[Entry]) -> list[str]:
    lines = []
    for entry in entries:
        names = ", ".join(f"\\fB{roff(name)}\\fR" for name in entry.names)
        lines += [".TP", f"{names} \\fI{roff(entry.value)}\\fR" if entry.value else names, roff(entry.meaning)]
    return lines


def manual(main: Help, subcommands: dict[str, Help], version: str) -> str:
    synopsis = [roff(each.usage) for each in (main, *subcommands.values())]
    options = []
    for title, entries in main.sections.items():
        options += [f".SS {roff(title)}", *roff_entries(entries)]
    commands = []
    for each in subcommands.values():
        entries = [entry for section in each.sections.values() for entry in section if "--help" not in entry.names]
        commands += [f".SS {roff(each.usage)}", roff(each.summary + "."), *roff_entries(entries)]
    return Template((HERE / "baleen.1.in").read_text()).substitute(
        date=time.strftime("%Y-%m-%d", time.gmtime(int(os.environ.get("SOURCE_DATE_EPOCH", time.time())))),
        version=version,
        synopsis="\n.br\n".join(synopsis),
        options="\n".join(options),
        commands="\n".join(commands),
    )


def bash_cases(described: Help) -> str:
    names = " ".join(name for flag in described.flags for name in flag.names)
    lines = [f"      flags={shlex.quote(names)}", "      case $previous in"]
    for flag in described.flags:
        if flag.value:
            action = "takes=path" if flag.takes_path else f"takes=word words={shlex.quote(' '.join(flag.choices))}"
            lines.append(f"        {' | '.join(flag.names)}) {action} ;;")
    return "\n".join([*lines, "      esac", "      ;;"])


def bash(main: Help, subcommands: dict[str, Help]) -> str:
    cases = [f"    {name})\n{bash_cases(each)}" for name, each in {**subcommands, "*": main}.items()]
    commands = " ".join(name for command in main.commands for name in command.names)
    return (HERE / "baleen.bash.in").read_text().replace("@cases@", "\n".join(cases)).replace("@commands@", commands)


def zsh_flags(described: Help) -> list[str]:
    specifications = []
    for flag in described.flags:
        meaning = re.sub(r"[\[\]\\]", r"\\\g<0>", flag.meaning)
        action = "_files" if flag.takes_path else f"({' '.join(flag.choices)})" if flag.choices else " "
        value = ":{}:{}".format(flag.value.replace(":", "\\:"), action) if flag.value else ""
        for name in flag.names:
            joint = "" if not flag.value else "=" if name.startswith("--") else "+"
            specifications.append(f"*{name}{joint}[{meaning}]{value}")
    return specifications


def zsh(main: Help, subcommands: dict[str, Help]) -> str:
    def call(*specifications: str) -> str:
        return " \\\n      ".join(["    _arguments", *map(shlex.quote, specifications)]) + "\n    ;;"

    commands = [shlex.quote(f"{name}:{command.meaning}") for command in main.commands for name in command.names]
    lines = ["#compdef baleen", "", "local -a subcommands=(", *(f"  {each}" for each in commands), ")"]
    lines += ["if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then", "  _describe command subcommands", "  return", "fi"]
    lines.append("case $words[2] in")
    for name, each in {**subcommands, "*": main}.items():
        lines += [f"  {name})", call(*zsh_flags(each), "*:file:_files")]
    return "\n".join([*lines, "esac", ""])


def fish_quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def fish_flags(described: Help, condition: str) -> list[str]:
    lines = []
    for flag in described.flags:
        words = [f"-l {name[2:]}" if name.startswith("--") else f"-s {name[1:]}" for name in flag.names]
        if flag.value:
            words.append("-r -F" if flag.takes_path else f"-x -a '{' '.join(flag.choices)}'")
        lines.append(f"complete -c baleen -n '{condition}' {' '.join(words)} -d {fish_quoted(flag.meaning)}")
    return lines


def fish(main: Help, subcommands: dict[str, Help]) -> str:
    lines = [
        f"complete -c baleen -n 'test (count (commandline -opc)) = 1' -f -a {name} -d {fish_quoted(command.meaning)}"
        for command in main.commands
        for name in command.names
    ]
    lines += fish_flags(main, f"not __fish_seen_subcommand_from {' '.join(subcommands)}")
    for name, each in subcommands.items():
        lines += fish_flags(each, f"__fish_seen_subcommand_from {name}")
    return "\n".join([*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path, help="where to write baleen.1, baleen.bash, baleen.zsh and baleen.fish")
    arguments = parser.parse_args()

    described = parse_help(output_of(arguments.program, "--help"))
    names = [command.names[0] for command in described.sections["Subcommands"]]
    subcommands = {name: parse_help(output_of(arguments.program, name, "--help")) for name in names}
    version = output_of(arguments.program, "--version").split()[-1]
    texts = {
        "1": manual(described, subcommands, version),
        "bash": bash(described, subcommands),
        "zsh": zsh(described, subcommands),
        "fish": fish(described, subcommands),
    }
    for suffix, text in texts.items():
        path = arguments.folder / f"baleen.{suffix}"
        path.unlink(missing_ok=True)  # After `sudo cmake --install` it is root's.
        path.write_text(text)


if __name__ == "__main__":
    main()
