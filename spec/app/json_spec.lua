local json = require "wits.app.cli.json"

it("writes a table whose only key is n as an object", function()
  local report = json.sorted { n = 3, inner = { n = 2 }, endless = { n = math.huge } }
  assert.equal('{"endless":{"n":null},"inner":{"n":2},"n":3}', json.encode(report))
end)
