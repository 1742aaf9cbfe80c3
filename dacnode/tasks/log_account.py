"""How a log was read, in the words that `check` prints."""

from dacnode.basics import counted, listed
from dacnode.data.account import account_lines
from dacnode.learning.space import Continuous, describe_actions
from dacnode.tasks.log_survey import Survey


def account_of(survey: Survey) -> list[str]:
    reader, tally, space = survey.reader, survey.tally, survey.space
    columns = reader.columns
    parts = {role: listed(names) for role, names in columns.found.items()}
    parts = {
        "state": "",
        "action": "",
        "reward": columns.settings.reward or "",
        "next_state": "the next row",
    } | parts
    if space.states:
        parts["state"] += f", as {counted(space.states, 'numbered state')}"
    elif space.size:
        parts["state"] += f", as {counted(space.size, 'reading')}"
        if survey.names.inputs and survey.names.inputs != columns.found["state"]:
            parts["state"] += f" named {listed(survey.names.inputs)}"
    parts["action"] += f": {_actions(survey)}"
    if "unit" in parts:
        parts["unit"] += f": {counted(tally.units, 'unit')}"
    if "time" in parts and reader.linker.period:
        parts["time"] += (
            f", a row every {reader.linker.period:.6g}" + " s" * reader.rows.times.in_seconds
        )
        parts["time"] += ", sorted here" * reader.was_sorted
    if tally.gaps:
        parts["gaps"] = gaps_of(survey)
    if tally.last_rows:
        parts["last rows"] = f"{tally.last_rows:,}, which have no next row and so are no step"
    parts["for the reward"] = listed(reader.rows.others)
    counts = {"row": tally.rows, "step": tally.steps, "episode": tally.episodes, "gap": tally.gaps}
    summary = ", ".join(counted(count, noun) for noun, count in counts.items())
    ignored = [name for name in columns.ignored if name not in reader.rows.others]
    return account_lines(
        f"{survey.path}, as {reader.file.format}: {summary}", parts, ignored, reader.skipped
    )


def gaps_of(survey: Survey) -> str:
    tally = survey.tally
    lost = f"{counted(tally.lost_to_gaps, 'step')} left out"
    return f"{lost} for a missing value or a jump in time, first at line {tally.first_gap}"


def _actions(survey: Survey) -> str:
    form, totals = survey.space.actions, survey.actions.totals()
    if isinstance(form, Continuous):
        guessed = ", which is their range in the log" * survey.actions.guessed_range
        return describe_actions(survey.space) + guessed
    if not isinstance(form, int):
        return describe_actions(survey.space)
    names = survey.names.actions or range(form)
    return listed(f"{name} in {counted(n, 'step')}" for name, n in zip(names, totals, strict=True))
