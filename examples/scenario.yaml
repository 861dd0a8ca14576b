# yaml-language-server: $schema=../dist/suite.schema.json
# Calls that feed one another, and what only a protocol tester sees. It runs once in each era.
apiVersion: mcp-workbench.dev/v0alpha1
server:
  command: mcp-workbench-demo
client:
  protocolVersion: [2025-11-25, 2026-07-28]
vars:
  title: Harvest
tests:
  - id: create
    storeAs: note
    act:
      method: tools/call
      tool: create_note
      args: { title: "${{ vars.title }}", content: Plums on Friday }
    assert:
      - { kind: subset, path: $.structuredContent, value: { title: "${{ vars.title }}" } }
      - { kind: notification, method: resourcesChanged }

  - id: update
    subscribe: ["${{ note.structuredContent.uri }}"]
    act:
      method: tools/call
      tool: update_note
      args: { id: "${{ note.structuredContent.id }}", content: Pears on Monday }
    assert:
      - { kind: notification, method: resourceUpdated, params: { uri: "${{ note.structuredContent.uri }}" } }

  - id: read-back
    needs: update
    act: { method: resources/read, uri: "note://notes/${{ note.structuredContent.id }}" }
    assert:
      - { kind: contains, path: "$.contents[0].text", value: Pears }

  - id: weather
    cases:
      - { name: seoul, city: Seoul }
      - { name: hangul, city: 서울 }
    act: { method: tools/call, tool: get_weather, args: { city: "${{ case.city }}" } }
    assert:
      - { kind: equals, inJson: "$.content[0].text", path: $.city, value: "${{ case.city }}" }
      - { kind: size, max: 2000 }

  - id: progress
    act: { method: tools/call, tool: count_down, args: { steps: 3, intervalMs: 10 } }
    assert:
      - { kind: notification, method: progress, equals: 3 }
      - { kind: notification, method: log, params: { level: info } }

  - id: cancellation
    act: { method: tools/call, tool: count_down, args: { steps: 100, intervalMs: 100 }, cancelAfter: 150 }
    assert:
      - { kind: cancelled, within: 250 }

  - id: declined
    fixtures:
      elicitation: { action: decline }
    act: { method: tools/call, tool: ask_name }
    assert:
      - { kind: serverRequest, method: elicitation, equals: 1 }
      - { kind: contains, path: "$.content[0].text", value: declined }

  - id: unknown-method
    act: { method: orchard/prune, params: {} }
    assert:
      - { kind: error, code: -32601 }
teardown:
  - act: { method: tools/call, tool: delete_note, args: { id: "${{ note.structuredContent.id }}" } }
    assert:
      - { kind: executionError, equals: false }
