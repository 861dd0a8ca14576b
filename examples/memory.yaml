# yaml-language-server: $schema=../dist/suite.schema.json
# Creates, reads back and deletes entities on @modelcontextprotocol/server-memory.
apiVersion: mcp-workbench.dev/v0alpha1
server:
  command: node
  args: ["${{ suite.dir }}/../node_modules/@modelcontextprotocol/server-memory/dist/index.js"]
  env:
    # Every run starts with an empty graph, and leaves no file behind.
    MEMORY_FILE_PATH: ${{ suite.tempDir }}/memory.jsonl
vars:
  tree: Plum tree
tests:
  - id: create
    storeAs: created
    act:
      method: tools/call
      tool: create_entities
      args:
        entities:
          - { name: "${{ vars.tree }}", entityType: tree, observations: [Flowers in April] }
          - { name: North orchard, entityType: place, observations: [] }
    assert:
      - { kind: count, path: $.structuredContent.entities, equals: 2 }
      - { kind: outputSchemaValid, equals: true }

  - id: relate
    storeAs: related
    act:
      method: tools/call
      tool: create_relations
      args:
        relations:
          - from: ${{ created.structuredContent.entities[0].name }}
            # The same result, reached through the JSON in its text block.
            to: ${{ created.content[0].text[1].name }}
            relationType: grows in
    assert:
      - { kind: subset, path: $.structuredContent.relations, value: [{ to: North orchard }] }

  - id: read-back
    act: { method: tools/call, tool: read_graph }
    assert:
      - { kind: equals, path: $.structuredContent.entities, value: "${{ created.structuredContent.entities }}" }
      - { kind: equals, path: $.structuredContent.relations, value: "${{ related.structuredContent.relations }}" }

  - id: delete
    needs: read-back
    act:
      method: tools/call
      tool: delete_entities
      args:
        entityNames:
          - ${{ created.structuredContent.entities[0].name }}
          - ${{ created.structuredContent.entities[1].name }}
    assert:
      - { kind: executionError, equals: false }

  - id: gone
    needs: delete
    act: { method: tools/call, tool: read_graph }
    assert:
      - { kind: equals, path: $.structuredContent, value: { entities: [], relations: [] } }
