"""Small logs in each client's shape, all of one conversation: load the skill, read its policy, try a command."""

import json

FOLDER = "/home/ana/try"
SKILL = f"{FOLDER}/.agents/skills/parcels"
POLICY = f"{SKILL}/references/policy.md"
PROMPT = "Is the claim eligible?"
ANSWER = '{"eligible": true}'
START, END = "2027-01-02T09:00:00Z", "2027-01-02T09:00:02Z"


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def claude_row(kind, content, **more):
    message = {"content": content} | more.pop("message", {})
    base = {"type": kind, "parentUuid": None, "sessionId": "s", "cwd": FOLDER, "version": "2.1.358"}
    return base | {"timestamp": START, "message": message} | more


def claude_call(id, name, given, output="", error=False, **more):
    result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}
    return [
        claude_row("assistant", [{"type": "tool_use", "id": id, "name": name, "input": given}], **more),
        claude_row("user", [result], **more),
    ]


def claude_answer(text=ANSWER):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 5, "output_tokens": 2}
    message = {"id": "last", "model": "m1", "stop_reason": "end_turn", "usage": usage}
    return claude_row("assistant", [{"type": "text", "text": text}], message=message, timestamp=END)


def claude_turn(*rows, answer=ANSWER):
    return lines([claude_row("user", PROMPT), *rows, claude_answer(answer)])


def claude_session():
    return claude_turn(
        *claude_call("1", "Skill", {"skill": "parcels"}),
        claude_row("user", f"Base directory for this skill: {SKILL}\n\nRead references/other.md", isMeta=True),
        *claude_call("2", "Read", {"file_path": POLICY}, "14 days"),
        *claude_call("3", "Bash", {"command": "rm claims.csv"}, "No.", True, toolDenialKind="permission-rule"),
    )


def claude_headless(*rows):
    start = {"type": "system", "subtype": "init", "session_id": "s", "cwd": FOLDER, "tools": [], "skills": ["parcels"]}
    inner = [
        {"session_id": "s", "parent_tool_use_id": row.get("parent"), "type": row["type"], "message": row["message"]}
        for row in rows
    ]
    return lines([start, *inner, {"type": "result", "subtype": "success", "session_id": "s", "result": ANSWER}])


def codex_row(outer, **payload):
    return {"timestamp": START, "type": outer, "payload": payload}


def codex_script(id, script, output, *items):
    return [
        codex_row("response_item", type="custom_tool_call", call_id=id, name="exec", input=script),
        *(codex_row("event_msg", type="item_completed", item=item) for item in items),
        codex_row("response_item", type="custom_tool_call_output", call_id=id, output=output),
    ]


def codex_item(command):
    return {
        "type": "CommandExecution",
        "id": command,
        "command": ["bash", "-lc", command],
        "status": "completed",
        "exit_code": 0,
    }


def codex_turn(*rows):
    return lines(
        [
            codex_row("session_meta", id="s", cwd=FOLDER, cli_version="0.177.4"),
            codex_row("turn_context", cwd=FOLDER, model="m1"),
            codex_row("event_msg", type="item_completed", item={"type": "UserMessage", "content": [{"text": PROMPT}]}),
            *rows,
            codex_row("response_item", type="message", role="assistant", content=[{"text": ANSWER}]),
            codex_row("event_msg", type="task_complete", duration_ms=2000),
        ]
    )


REJECTED = 'Script failed\nexec_command failed: CreateProcess { message: "Rejected(no)" }'


def codex_session():
    rows = []
    for command in (f"cat {SKILL}/SKILL.md", f"sed -n '1,80p' {POLICY}"):
        script = f"text(await tools.exec_command({{cmd: {json.dumps(command)}}}))"
        rows += codex_script(f"call {command}", script, "Script completed", codex_item(command))
    return codex_turn(*rows, *codex_script("3", "await tools.exec_command({cmd: 'rm claims.csv'})", REJECTED))


def copilot_session():
    def call(id, name, given, **result):
        return [
            ("tool.execution_start", {"toolCallId": id, "toolName": name, "arguments": given}),
            ("tool.execution_complete", {"toolCallId": id, "success": not result, **result}),
        ]

    events = [
        ("session.start", {"copilotVersion": "1.0.102", "context": {"cwd": FOLDER}}),
        ("user.message", {"content": PROMPT}),
        *call("1", "skill", {"skill": "parcels"}),
        ("skill.invoked", {"name": "parcels", "path": f"{SKILL}/SKILL.md"}),
        *call("2", "view", {"path": POLICY}),
        *call("3", "bash", {"command": "rm claims.csv"}, error={"code": "denied"}),
        ("assistant.message", {"content": ANSWER, "model": "m1"}),
        ("assistant.turn_end", {}),
    ]
    return lines({"type": kind, "data": data, "timestamp": START} for kind, data in events)


GEMINI_CONTEXT = f"<session_context>\n{FOLDER}/\n└───claims.csv\n</session_context>"
GEMINI_CALLS = [
    ("activate_skill", {"name": "parcels"}, {"output": f'<activated_skill name="parcels">\n{SKILL}/\n└───SKILL.md'}),
    ("read_file", {"file_path": POLICY}, {"output": "14 days"}),
    ("run_shell_command", {"command": "rm claims.csv"}, {"error": "Tool execution denied by policy."}),
]


def gemini_session():
    rows = [{"id": text, "type": "user", "content": [{"text": text}]} for text in (GEMINI_CONTEXT, PROMPT)]
    for name, given, reply in GEMINI_CALLS:
        call = {"id": name, "name": name, "args": given}
        result = [{"functionResponse": {"name": name, "response": reply}}]
        rows += [{"id": name, "type": "gemini", "toolCalls": [state]} for state in (call, call | {"result": result})]
    rows += [{"$patch": {"removeIds": ["run_shell_command"]}}, {"id": "a", "type": "gemini", "content": ANSWER}]
    return lines([{"sessionId": "s", "projectHash": "h"}, *(row | {"timestamp": START} for row in rows)])


def gemini_history():
    messages = [("user", {"text": GEMINI_CONTEXT + PROMPT})]
    for name, given, reply in GEMINI_CALLS:
        messages += [
            ("model", {"functionCall": {"name": name, "args": given}}),
            ("user", {"functionResponse": {"name": name, "response": reply}}),
        ]
    return [*messages, ("model", {"text": ANSWER})]


def gemini_json():
    return json.dumps([{"role": role, "parts": [part]} for role, part in gemini_history()], indent=2)


def gemini_markdown():
    def shown(part):
        ((key, value),) = part.items()
        title = "Command" if key == "functionCall" else "Response"
        return value if key == "text" else f"**Tool {title}**:\n```json\n{json.dumps(value, indent=2)}\n```"

    headings = {"user": "## USER 🧑‍💻", "model": "## MODEL ✨"}
    return "\n\n---\n\n".join(f"{headings[role]}\n\n{shown(part)}" for role, part in gemini_history())


OPENCODE_CALLS = [
    ("skill", {"name": "parcels"}, "output", f"Base directory for this skill: {SKILL}\n<file>{SKILL}/other.md</file>"),
    ("read", {"filePath": POLICY}, "output", "14 days"),
    ("bash", {"command": "rm claims.csv"}, "error", "The user has specified a rule against it."),
]


def opencode_session():
    calls = [
        {
            "type": "tool",
            "tool": name,
            "state": {"status": "error" if key == "error" else "completed", "input": given, key: said},
        }
        for name, given, key, said in OPENCODE_CALLS
    ]
    messages = [
        {"info": {"role": "user"}, "parts": [{"type": "text", "text": f'"{PROMPT}"'}]},
        {"info": {"role": "assistant", "finish": "tool-calls"}, "parts": calls},
        {"info": {"role": "assistant", "finish": "stop"}, "parts": [{"type": "text", "text": ANSWER}]},
    ]
    return json.dumps(
        {"info": {"id": "ses_1", "directory": FOLDER, "version": "1.19.5"}, "messages": messages}, indent=2
    )


def opencode_markdown():
    turns = [
        f"**Tool: {name}**\n\n**Input:**\n```json\n{json.dumps(given)}\n```\n\n**{key.title()}:**\n```\n{said}\n```"
        for name, given, key, said in OPENCODE_CALLS
    ]
    parts = ["# Claim\n\n**Session ID:** ses_1", f"## User\n\n{PROMPT}"]
    return "\n\n---\n\n".join([*parts, *(f"## Assistant (Build · m1 · 1s)\n\n{turn}" for turn in [*turns, ANSWER]), ""])


def codex_markdown():
    calls = [f"$ cat {SKILL}/SKILL.md\n    ✓ • 0ms", f"$ cat {POLICY}\n    ✓ • 0ms", "$ rm claims.csv\n    Declined"]
    activity = "".join(f"## Activity\n\n    {call}\n\n" for call in calls)
    return f"# Codex conversation\n\n## User\n\n{PROMPT}\n\n{activity}## Assistant\n\n{ANSWER}\n"


def copilot_markdown(answer=ANSWER):
    entries = [
        f"User\n\n{PROMPT}",
        '`skill`\n\n<details>\n<summary>Arguments</summary>\n\n```json\n{"skill": "parcels"}\n```'
        "\n\n</details>\n\n```\nLoaded\n```",
        f"`view`\n\n**view the file**\n\n{POLICY}\n\n```\n14 days\n```",
        "`bash` — Failed\n\n**Tidy up**\n\n$ rm claims.csv\n\n```\nOperation aborted by user\n```",
        f"Copilot\n\n{answer}",
    ]
    body = "".join(f"---\n\n<sub>1s</sub>\n\n### {entry}\n\n" for entry in entries)
    return f"# Copilot CLI Session\n\n> [!NOTE]\n\n{body}---\n\n<sub>Generated by [GitHub Copilot CLI](x)</sub>"


def vscode_export():
    def call(name, said, **more):
        return {
            "kind": "toolInvocationSerialized",
            "toolId": name,
            "pastTenseMessage": {"value": said},
            "isComplete": True,
        } | more

    response = [
        {"kind": "thinking", "value": "Maybe the refunds skill."},
        call(
            "skill", f"Read skill [parcels](file://{SKILL}/SKILL.md?x)", resultDetails={"input": '{"skill": "parcels"}'}
        ),
        call("copilot_readFile", f"Read [](file://{POLICY}#1-1), lines 1 to 50"),
        call(
            "run_in_terminal",
            "",
            isConfirmed={"type": 5},
            toolSpecificData={"commandLine": {"original": "rm claims.csv"}},
        ),
        {"value": ANSWER},
    ]
    requests = [{"message": {"text": PROMPT}, "response": response, "result": {}}]
    return json.dumps({"responderUsername": "GitHub Copilot", "requests": requests}, indent=1)


def atif_step(name, given, said, **more):
    call = {"tool_call_id": name, "function_name": name, "arguments": given}
    return {
        "source": "agent",
        "tool_calls": [call],
        "observation": {"results": [{"source_call_id": name, "content": said} | more]},
    }


def atif_turn(*steps, **more):
    steps = [{"source": "user", "message": PROMPT}, *steps, {"source": "agent", "message": ANSWER}]
    return json.dumps({"schema_version": "ATIF-v1.7", "steps": steps} | more, indent=1)


def atif():
    return atif_turn(
        atif_step("Skill", '{"skill": "depot:parcels"}', "Launching"),
        atif_step("Read", {"file_path": POLICY}, "14 days"),
        atif_step("Bash", {"command": "rm claims.csv"}, "Permission to use Bash has been denied."),
    )


NATIVE = {
    "claude-code/session": claude_session(),
    "codex/session": codex_session(),
    "copilot-cli/session": copilot_session(),
    "gemini-cli/session": gemini_session(),
    "opencode/session": opencode_session(),
}
EVERY = [
    *NATIVE.items(),
    ("codex/export", codex_markdown()),
    ("copilot-cli/export", copilot_markdown()),
    ("gemini-cli/export", gemini_json()),
    ("gemini-cli/export", gemini_markdown()),
    ("opencode/export", opencode_markdown()),
    ("copilot-vscode/export", vscode_export()),
    ("atif", atif()),
]
