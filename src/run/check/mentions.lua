-- What a scene's text says about ways into and out of states that need no edge.

---@class wits.Mentions
---@field named table<string, true> states that a `switch`, `spawn` or `add_transition` spells out
---@field computed? string the "file:line" of one that works its state out
---@field quoted table<string, true> strings that such a computation might arrive at
---@field leaving table<string, true> the "file:line" of states that switch, despawn or finish

---@alias wits.Token { text: string, line: integer, value: string? }

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local OPENERS, CLOSERS, ENDS = set_of "( {", set_of ") }", set_of ") } , ;"
local LEAVERS, COMPARISONS = set_of "switch despawn finish", set_of "== ~="
local STRUCTURE = set_of "on to initial parent in_state state( machine("
local NO_TOKEN = { text = "" }

local function end_of_string(text, start)
  local stops = "[\\" .. text:sub(start, start) .. "]"
  local position = text:find(stops, start + 1)
  while position and text:sub(position, position) == "\\" do
    position = text:find(stops, position + 2)
  end
  return position or #text
end

---@return integer last the end of the token or comment at `start`
---@return boolean? is_string
local function scan(text, start)
  local dashes, level = text:match("^(%-?%-?)%[(=*)%[", start)
  if level then
    return select(2, text:find("]" .. level .. "]", start, true)) or #text, dashes == ""
  end
  if text:find("^['\"]", start) then return end_of_string(text, start), true end
  local after = text:match("^%-%-[^\r\n]*()", start)
    or text:match("^[%w_]+()", start)
    or text:match("^[=~<>]=()", start)
  return after and after - 1 or start
end

---@param text string Lua that compiles
---@return wits.Token[]
local function tokens_of(text)
  text = text:gsub("\r\n?", "\n")
  local tokens, line, position = {}, 1, 1
  while position <= #text do
    local last, is_string = scan(text, position)
    local word = text:sub(position, last)
    if not (word:find "^%s" or word:find "^%-%-") then
      local literal = is_string and load("return " .. word)
      tokens[#tokens + 1] = { text = word, line = line, value = literal and literal() or nil }
    end
    line, position = line + select(2, word:gsub("\n", "")), last + 1
  end
  return tokens
end

---@param tokens wits.Token[]
---@return string key the name that the value at `position` is assigned or passed to
local function key_before(tokens, position)
  local previous, earlier = tokens[position - 1] or NO_TOKEN, tokens[position - 2] or NO_TOKEN
  if previous.text == "=" then return earlier.text end
  if previous.text ~= "(" then return previous.text end
  return (earlier.text == "state" or earlier.text == "machine") and earlier.text .. "("
    or earlier.text
end

---@param found wits.Mentions
---@param tokens wits.Token[]
---@param position integer where an expression for a state's name begins
local function note_target(found, file, tokens, position)
  local token, following = tokens[position], tokens[position + 1] or NO_TOKEN
  if token.value and (ENDS[following.text] or tokens[position - 1].text == "switch") then
    found.named[token.value] = true
  else
    found.computed = found.computed or ("%s:%d"):format(file, token.line)
  end
end

---Brackets inherit what is known of those round them, but for what is set here.
local function open_bracket(outer, file, tokens, position)
  local key = key_before(tokens, position)
  return {
    outer = outer,
    spawns = key == "spawn",
    structural = outer.structural or STRUCTURE[key] and key ~= "state",
    adds_edge = outer.adds_edge or key == "add_transition",
    state = key == "state" and ("%s:%d"):format(file, tokens[position].line) or outer.state,
  }
end

---@param found wits.Mentions
---@param tokens wits.Token[]
local function read_file(found, file, tokens)
  local bracket = {}
  for position, token in ipairs(tokens) do
    local key, text = key_before(tokens, position), token.text
    if key == "state" and tokens[position - 1].text == "=" then bracket.target = position end
    if key == "switch" and text ~= "(" then note_target(found, file, tokens, position) end
    if key == "brain" then bracket.spawns = true end
    if LEAVERS[text] and bracket.state then found.leaving[bracket.state] = true end
    if OPENERS[text] then
      bracket = open_bracket(bracket, file, tokens, position)
    elseif CLOSERS[text] then
      if bracket.spawns and bracket.target then note_target(found, file, tokens, bracket.target) end
      bracket = bracket.outer or bracket
    elseif token.value and bracket.adds_edge then
      found.named[token.value] = true
    elseif token.value and not (bracket.structural or STRUCTURE[key] or COMPARISONS[key]) then
      found.quoted[token.value] = true
    end
  end
end

---@param chunks table<string, wits.scene.Chunk>
---@return wits.Mentions
return function(chunks)
  local found = { named = {}, quoted = {}, leaving = {} }
  for _, name in ipairs(require("wits.misuse").keys(chunks)) do
    read_file(found, name:sub(2), tokens_of(chunks[name].text))
  end
  return found
end
