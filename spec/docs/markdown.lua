-- Reads as much of Markdown as the manual uses.
local dir = require "pl.dir"
local file = require "pl.file"
local stringx = require "pl.stringx"

local markdown = {}

--- The manual's pages, and those that lie beside a scene or the benchmarks.
function markdown.paths()
  local paths = dir.getfiles("docs", "*.md")
  for _, folder in ipairs { "scripts", "spec/bench" } do
    paths:extend(dir.getallfiles(folder, "*.md"))
  end
  table.sort(paths)
  return { "README.md", table.unpack(paths) }
end

--- What stands between backticks in a text.
function markdown.spans(text)
  local spans = {}
  for span in text:gmatch "`([^`]+)`" do
    table.insert(spans, span)
  end
  return spans
end

--- As GitHub makes them.
local function anchor_of(heading)
  return (heading:gsub("%]%b()", ""):lower():gsub("[^%w _-]", ""):gsub(" ", "-"))
end

local function add_row(page, line, previous)
  local cells = {}
  for cell in line:gsub("\\|", "/"):gmatch "([^|]+)|" do
    table.insert(cells, stringx.strip(cell))
  end
  if not previous:find "^|" then
    table.insert(page.tables, { header = cells, section = page.section })
  elseif not line:find "^[|: -]+$" then
    table.insert(page.tables[#page.tables], cells)
  end
end

local function add_prose(page, line, previous)
  local heading = line:match "^#+ (.*)"
  if heading then
    page.section, page.anchors[anchor_of(heading)] = heading, true
  elseif line:find "^|" then
    add_row(page, line, previous)
  end
  page.prose = page.prose .. line .. "\n"
end

--- Gives the page's `anchors`, its `prose`, and two lists:
---   blocks: { language, text, where, mark }, whose mark is a comment on the line before
---   tables: { header, section, row, row, ... }, whose header and rows are lists of cells
function markdown.read(path)
  local page = { anchors = {}, prose = "", blocks = {}, tables = {} }
  local block, previous = nil, ""
  for number, line in ipairs(stringx.splitlines(assert(file.read(path)))) do
    local language = line:match "^%s*```(.*)"
    if block and language then
      block = nil
    elseif block then
      block.text = block.text .. line .. "\n"
    elseif language then
      block = { language = language, text = "", where = path .. ":" .. number }
      block.mark = previous:match "^%s*<!%-%- (.*) %-%->$"
      table.insert(page.blocks, block)
    else
      add_prose(page, line, previous)
    end
    previous = line:find "%S" and line or previous:find "^%s*<!" and previous or ""
  end
  assert(not block, path .. " ends inside a block of code")
  return page
end

return markdown
