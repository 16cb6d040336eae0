"""A session's evidence, joined with that of the sub-agents which keep logs of their own."""

from itertools import accumulate

from msgspec.structs import replace

from workbench.model.evidence import Evidence, Fact, Load, ToolCall


def with_sub_agents(session: Evidence, sub_agents: list[tuple[int, Evidence]]) -> Evidence:
    """Each comes with the number of the session's calls that stand before its own. Its words do not count."""
    sub_agents = sorted(sub_agents, key=lambda each: each[0])
    own = session.tools or ()
    added = [0] * (len(own) + 2)
    tools: list[ToolCall] = []
    loads: list[Load] = []
    taken = 0
    for place, agent in sub_agents:
        tools += own[taken:place]
        loads += [replace(load, by_user=False, after=len(tools) + load.after) for load in agent.loads or ()]
        tools += agent.tools or ()
        added[place + 1] += len(agent.tools or ())
        taken = place
    shifts = list(accumulate(added))
    loads = [replace(load, after=load.after + shifts[load.after]) for load in session.loads or ()] + loads
    everyone = [session, *(agent for _place, agent in sub_agents)]
    return replace(
        session,
        loads=tuple(sorted(loads, key=lambda load: load.after)),
        reads=tuple(read for each in everyone for read in each.reads or ()),
        tools=(*tools, *own[taken:]),
        whole=session.whole.intersection(*(agent.whole | {Fact.PROMPTS} for agent in everyone[1:])),
        input_tokens=sum(each.input_tokens or 0 for each in everyone) or None,
        output_tokens=sum(each.output_tokens or 0 for each in everyone) or None,
    )
