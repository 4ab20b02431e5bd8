-- Gives each edge its own line. Lua tells only where its state was defined, so this reads on from
-- there in the text. An edge that is not spelt out in that call keeps its state's line.
local tokens = require "wits.scene.tokens"

---A pair of brackets, with what is directly inside it. Its items are the tables that have no key.
---@class wits.scene.Bracket
---@field line integer
---@field outer? wits.scene.Bracket
---@field fields table<string, wits.scene.Bracket> a field that is no table has only a line
---@field [integer] wits.scene.Bracket

local STARTS_ITEM = { ["{"] = true, [","] = true, [";"] = true }
local RULES = "" -- no event has this name
local NO_TOKEN, NO_BRACKET = { text = "" }, { fields = {} }

---@param read wits.Token[] up to an "="
---@return string? key of the field, if the "=" belongs to one
local function key_before(read)
  local is_quoted = (read[#read - 1] or NO_TOKEN).text == "]"
  local key, before = read[#read - (is_quoted and 2 or 1)], read[#read - (is_quoted and 4 or 2)]
  if not STARTS_ITEM[(before or NO_TOKEN).text] then return nil end
  return is_quoted and key.value or not is_quoted and key.text or nil
end

---Reads one statement.
---@param next_token fun(): wits.Token?
---@return table<string|true, wits.scene.Bracket> specs the tables that its calls pass after a name,
---by that name, or under `true` if it is not spelt out
local function read_specs(next_token)
  local specs, read, open, field = {}, {}, nil, nil
  for token in next_token do
    local text, previous = token.text, read[#read] or NO_TOKEN
    if not open and read[1] and token.line > previous.line then break end
    read[#read + 1] = token
    if text == "{" or text == "(" then
      local bracket = text == "{" and field or { line = token.line, fields = {} }
      if open and text == "{" and STARTS_ITEM[previous.text] then
        open[#open + 1] = bracket
        if not open.outer then specs[(read[#read - 2] or NO_TOKEN).value or true] = bracket end
      end
      bracket.outer, open = open, bracket
    elseif text == "}" or text == ")" then
      open = open and open.outer
    end
    local key = text == "=" and key_before(read)
    field = key and { line = token.line, fields = {} } or nil
    if open and key then open.fields[key] = open.fields[key] or field end
  end
  return specs
end

---@param chunk wits.scene.Chunk
---@return fun(line: integer): table<string|true, wits.scene.Bracket>
local function reader_of(chunk)
  local text, starts, known = tokens.normalize(chunk.text), {}, {}
  for position in text:gmatch "()[^\n]*\n?" do
    table.insert(starts, position)
  end
  return function(line)
    known[line] = known[line] or read_specs(tokens.from(text, starts[line] or #text + 1, line))
    return known[line]
  end
end

---@param owner wits.Blueprint|wits.State
---@param spec wits.scene.Bracket
---@param file string
local function place_edges(owner, spec, file)
  local groups = {}
  for _, edge in ipairs(owner.edges) do
    local event = edge.event or RULES
    groups[event] = groups[event] or {}
    if edge.where == owner.where then table.insert(groups[event], edge) end
  end
  for event, edges in pairs(groups) do
    local field = spec.fields.when
    if event ~= RULES then field = (spec.fields.on or NO_BRACKET).fields[event] end
    for position, edge in ipairs(edges) do
      local item = field and #field == #edges and field[position] or field
      if item then edge.where = ("%s:%d"):format(file, item.line) end
    end
  end
end

---@param machines wits.Blueprint[]
---@param chunks table<string, wits.scene.Chunk>
return function(machines, chunks)
  local readers = {}
  for _, machine in ipairs(machines) do
    for position = 0, #machine.states do
      local owner = machine.states[position] or machine
      local file, line = owner.where:match "^(.*):(%d+)$"
      local chunk = owner.edges[1] and file and chunks["@" .. file]
      if chunk then
        readers[chunk] = readers[chunk] or reader_of(chunk)
        local specs = readers[chunk](tonumber(line))
        place_edges(owner, specs[owner.name] or specs[true] or NO_BRACKET, file)
      end
    end
  end
end
