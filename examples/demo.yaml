# yaml-language-server: $schema=../dist/suite.schema.json
# A tour of the suite format, against the bundled demo server.
apiVersion: mcp-workbench.dev/v0alpha1
server:
  transport: stdio
  command: mcp-workbench-demo
fixtures:
  roots:
    - { uri: "file:///projects/orchard", name: orchard }
  sampling:
    role: assistant
    content: { type: text, text: Plums ripen in August. }
    model: canned
  elicitation:
    action: accept
    content: { name: Tester }
tests:
  - id: alive
    tags: [smoke]
    act: { method: ping }

  - id: lists-tools
    tags: [smoke]
    act: { method: tools/list }
    assert:
      - { kind: contains, path: "$.tools[*].name", value: get_weather }
      - { kind: count, path: "$.tools[?@.annotations.readOnlyHint == true]", min: 1 }

  - id: weather
    description: Structured output keeps the promise of its schema
    act: { method: tools/call, tool: get_weather, args: { city: Seoul } }
    assert:
      - { kind: executionError, equals: false }
      - { kind: outputSchemaValid, equals: true }
      - { kind: equals, path: $.structuredContent.city, value: Seoul }

  - id: unknown-note
    description: A tool's own failure is a result
    act: { method: tools/call, tool: get_note, args: { id: 999 } }
    assert:
      - { kind: executionError, equals: true }
      - { kind: jsonpath, path: "$.content[0].text", matches: "no note with id \\d+" }

  - id: unknown-resource
    description: A protocol error is not
    act: { method: resources/read, uri: "note://nowhere" }
    assert:
      - { kind: status, equals: error }

  - id: welcome
    act: { method: resources/read, uri: "note://welcome" }
    assert:
      - { kind: notEmpty, path: "$.contents[0].text" }

  - id: greeting
    act: { method: prompts/get, name: greet, args: { name: Tester, style: formal } }
    assert:
      - { kind: contains, path: "$.messages[0].content.text", value: formal }

  - id: completes-style
    act:
      method: completion/complete
      ref: { type: ref/prompt, name: greet }
      argument: { name: style, value: f }
    assert:
      - { kind: equals, path: $.completion.values, value: [formal, friendly] }

  - id: picture
    act: { method: tools/call, tool: draw_swatch }
    assert:
      - { kind: contentType, contains: image }

  - id: roots
    description: The fixtures stand in for the host
    act: { method: tools/call, tool: list_roots }
    assert:
      - { kind: contains, path: "$.structuredContent.roots[*].name", value: orchard }

  - id: sampling
    act: { method: tools/call, tool: summarize, args: { text: A long account of the orchard's year. } }
    assert:
      - { kind: contains, path: "$.content[0].text", value: Plums ripen }

  - id: elicitation
    act: { method: tools/call, tool: ask_name }
    assert:
      - { kind: equals, path: "$.content[0].text", value: "Hello, Tester!" }

  - id: task
    description: Where it runs as a task, the call waits for the result
    act: { method: tools/call, tool: count_words, args: { text: two words, delayMs: 20 } }
    assert:
      - { kind: equals, path: "$.content[0].text", value: 2 words }
