-- What a scene's text says about ways into and out of states that need no edge.
local misuse = require "wits.misuse"
local tokens_of = require("wits.scene.tokens").of

---@alias wits.Switch { to: string, where: string }

---@class wits.Mentions
---@field switches table<string, wits.Switch[]> each `self:switch "name"`, by its state's place
---@field named table<string, true> states that other switches, spawns or added edges spell out
---@field computed? string the "file:line" of one that works its state out
---@field quoted table<string, true> strings that such a computation might arrive at
---@field leaving table<string, true> the "file:line" of states that switch, despawn or finish

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local OPENERS, CLOSERS, ENDS = set_of "( {", set_of ") }", set_of ") } , ;"
local LEAVERS, COMPARISONS = set_of "despawn finish", set_of "== ~="
local STRUCTURE = set_of "on to initial parent in_state state( machine("
local NO_TOKEN = { text = "" }

---@param tokens wits.Token[]
---@return string key the name that the value at `position` is assigned or passed to
local function key_before(tokens, position)
  local previous, earlier = tokens[position - 1] or NO_TOKEN, tokens[position - 2] or NO_TOKEN
  if previous.text == "=" then return earlier.text end
  if previous.text ~= "(" then return previous.text end
  return (earlier.text == "state" or earlier.text == "machine") and earlier.text .. "("
    or earlier.text
end

local function place_of(file, token) return ("%s:%d"):format(file, token.line) end

---@param tokens wits.Token[]
---@return string? text of the expression at `position`, if it is a string and no more
local function literal_at(tokens, position)
  return ENDS[(tokens[position + 1] or NO_TOKEN).text] and tokens[position].value or nil
end

---Whether `switch` is the method, and not someone's variable or field of that name.
---@param tokens wits.Token[]
local function is_switch(tokens, position)
  if tokens[position].text ~= "switch" then return false end
  local previous, following = tokens[position - 1] or NO_TOKEN, tokens[position + 1] or NO_TOKEN
  return previous.text == ":"
    or previous.text == "." and (following.text == "(" or following.text == ",")
end

---@param found wits.Mentions
---@param tokens wits.Token[]
---@param state? string the "file:line" of the state in whose definition it is
local function note_switch(found, file, tokens, position, state)
  local where = place_of(file, tokens[position])
  local target = tokens[position + 1].value or literal_at(tokens, position + 2)
  if tokens[position - 1].text ~= ":" then target = nil end
  if state then found.leaving[state] = true end
  if not target then
    found.computed = found.computed or where
  elseif state and tokens[position - 2].text == "self" then
    found.switches[state] = found.switches[state] or {}
    table.insert(found.switches[state], { to = target, where = where })
  else
    found.named[target] = true
  end
end

---The context inside a bracket: that of the enclosing one, plus what its key and state add.
---@param key string what the bracket follows
---@param state? string the "file:line" of the state that it defines
local function open_bracket(outer, key, state)
  return {
    outer = outer,
    spawns = key == "spawn",
    structural = outer.structural or STRUCTURE[key],
    adds_edge = outer.adds_edge or key == "add_transition",
    state = state or outer.state,
  }
end

---@param found wits.Mentions
---@param tokens wits.Token[]
---@param states table<string, true>
local function read_file(found, file, tokens, states)
  local bracket = {}
  for position, token in ipairs(tokens) do
    local key, text = key_before(tokens, position), token.text
    if key == "state" and tokens[position - 1].text == "=" then
      -- A spawn's options may be put together anywhere.
      if token.value then found.named[token.value] = true end
      bracket.computes = not literal_at(tokens, position) and place_of(file, token) or nil
    end
    if is_switch(tokens, position) then
      note_switch(found, file, tokens, position, bracket.state)
    end
    if key == "brain" then bracket.spawns = true end
    if LEAVERS[text] and bracket.state then found.leaving[bracket.state] = true end
    if OPENERS[text] then
      local where = key == "state" and place_of(file, token)
      bracket = open_bracket(bracket, key, states[where] and where or nil)
    elseif CLOSERS[text] then
      found.computed = found.computed or bracket.spawns and bracket.computes or nil
      bracket = bracket.outer or bracket
    elseif token.value and bracket.adds_edge then
      found.named[token.value] = true
    elseif token.value and not (bracket.structural or STRUCTURE[key] or COMPARISONS[key]) then
      found.quoted[token.value] = true
    end
  end
end

---@param chunks table<string, wits.scene.Chunk>
---@param machines wits.Blueprint[]
---@return wits.Mentions
return function(chunks, machines)
  local found, states = { switches = {}, named = {}, quoted = {}, leaving = {} }, {}
  for _, machine in ipairs(machines) do
    for _, state in ipairs(machine.states) do
      states[state.where] = true
    end
  end
  for _, name in ipairs(misuse.keys(chunks)) do
    read_file(found, name:sub(2), tokens_of(chunks[name].text), states)
  end
  return found
end
