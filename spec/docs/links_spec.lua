-- The manual's links lead somewhere, and its pages and pictures can be reached.
local dir = require "pl.dir"
local markdown = require "spec.docs.markdown"
local path = require "pl.path"

local pages, links = {}, {}
for _, from in ipairs(markdown.paths()) do
  pages[from] = markdown.read(from)
  for target in pages[from].prose:gsub("`[^`]*`", ""):gmatch "%]%((.-)%)" do
    local name, anchor = target:match "^([^#]*)#?(.*)"
    local to = name == "" and from or path.normpath(path.join(path.dirname(from), name))
    if not target:find "^https?:" then
      table.insert(links, { from = from, target = target, to = to, anchor = anchor })
    end
  end
end

local function unlinked(paths, from)
  local linked, rest = {}, {}
  for _, link in ipairs(links) do
    if link.from == (from or link.from) then linked[link.to] = true end
  end
  for _, each in ipairs(paths) do
    if not linked[each] then table.insert(rest, each) end
  end
  return rest
end

describe("the manual", function()
  it("links only to files and headings that exist", function()
    local broken = {}
    for _, link in ipairs(links) do
      local page = pages[link.to]
      if not (link.anchor == "" and path.exists(link.to) or page and page.anchors[link.anchor]) then
        table.insert(broken, link.from .. ": " .. link.target)
      end
    end
    assert.is_true(#links > 0)
    assert.same({}, broken)
  end)

  it(
    "has each page in the README",
    function() assert.same({}, unlinked(dir.getfiles("docs", "*.md"), "README.md")) end
  )

  it("shows each picture", function() assert.same({}, unlinked(dir.getfiles "docs/images")) end)
end)
