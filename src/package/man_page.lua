-- Prints the man page: wits.1.in, with each command as the executable's own help describes it.
--   lua5.4 man_page.lua EXECUTABLE DATA_FOLDER
local executable, data_folder = ...

---@param words string
---@return string output
local function ask(words)
  local pipe = assert(io.popen(("'%s' %s"):format(executable:gsub("'", [['\'']]), words)))
  local output = pipe:read "a"
  assert(pipe:close(), ("'%s %s' failed"):format(executable, words))
  return output
end

local ESCAPES = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ["~"] = "\\(ti" }

---@param text string
---@return string
local function roff(text) return "\\&" .. text:gsub(".", ESCAPES) end

---The rows under a heading of the help. A description may start on the next line, or run over.
---@param help string
---@param heading string
---@return { label: string, text: string }[]
local function rows(help, heading)
  local found = {}
  local table_text = (help .. "\n"):match("\n" .. heading .. ":\n(.-\n)\n") or ""
  for line in table_text:gmatch "[^\n]+" do
    local label, text = (line .. "  "):match "^   ?(%S.-)  +(.-) *$"
    if label then
      table.insert(found, { label = label, text = text })
    else
      found[#found].text = (found[#found].text .. line):gsub(" +", " "):gsub("^ ", "")
    end
  end
  return found
end

---`--set KEY=VALUE` has a bold flag and an italic value.
---@param row { label: string, text: string }
---@return string
local function entry(row)
  local flag, value = row.label:match "^(%-[^ =]+)[ =]?(.*)$"
  local label = flag and ("\\fB%s\\fR \\fI%s\\fR"):format(roff(flag), roff(value))
    or ("\\fI%s\\fR"):format(roff(row.label:lower()))
  return (".TP\n%s\n%s"):format(label, roff(row.text))
end

---@param command { label: string, text: string }
---@return string
local function section(command)
  local help = ask(command.label .. " --help")
  local title, lines = "wits " .. command.label, { roff(command.text) }
  for _, row in ipairs(rows(help, "Arguments")) do
    title = ("%s \\fI%s\\fP"):format(title, row.label:lower())
    table.insert(lines, entry(row))
  end
  for _, heading in ipairs { "Options", "Added by wits" } do
    for _, row in ipairs(rows(help, heading)) do
      if not row.label:find "%-%-help$" then table.insert(lines, entry(row)) end
    end
  end
  return (".SS %s\n%s"):format(title, table.concat(lines, "\n"))
end

local sections = {}
for position, command in ipairs(rows(ask "--help", "Commands")) do
  sections[position] = section(command)
end

local template <close> = assert(io.open((arg[0]:gsub("[^/]*$", "wits.1.in", 1))))
local page = template:read("a"):gsub("@(%u+)@", {
  VERSION = ask("--version"):match "[^\n]*",
  COMMANDS = table.concat(sections, "\n"),
  DATA = roff(data_folder):gsub('[ "]', { [" "] = "\\ ", ['"'] = "\\(dq" }),
})
io.write(page)
