-- A picture of the level, with the places that a player got to shaded.
local Session = require "wits.app.session"
local Viewport = require "wits.app.workbench.viewport"
local files = require "wits.os.files"
local image = require "wits.gfx.image"
local status = require "wits.app.cli.status"
local theme = require "wits.app.workbench.theme"

local split_feature = require("wits.core").split_feature

local SHADE = theme.faded(theme.good, 0.35)

---@param places integer[] features
---@return number[][] corners the least x and y of each
local function corners_of(places, cell)
  local corners = {}
  for i, place in ipairs(places) do
    local _, _, column, row = split_feature(place)
    corners[i] = { column * cell, row * cell }
  end
  return corners
end

---The scene's own `draw` is left out, as it may cover the level or zoom in on a part of it.
---@param read wits.map.Read
---@param settings wits.SceneSettings
---@param places integer[] features
---@param cell number metres
---@param path string
return function(read, settings, places, cell, path)
  local session <close> = Session.open(settings, nil, nil, read)
  local corners, plain = corners_of(places, cell), session.picture
  session.connection.draw_failed = true
  rawset(session, "picture", function(...)
    local picture = plain(...)
    local box = picture.extent or { math.huge, math.huge, -math.huge, -math.huge }
    for _, corner in ipairs(corners) do
      box[1], box[3] = math.min(box[1], corner[1]), math.max(box[3], corner[1] + cell)
      box[2], box[4] = math.min(box[2], corner[2]), math.max(box[4], corner[2] + cell)
    end
    picture.extent = box
    return picture
  end)
  local screen = image.new(Viewport.WIDTH, Viewport.HEIGHT)
  local frame = { width = Viewport.WIDTH, height = Viewport.HEIGHT, blend = 1, elapsed = math.huge }
  function frame.underlay(_, view)
    local side = math.max(cell * view.scale - 1, 1)
    for _, corner in ipairs(corners) do
      screen:box(
        view.x + corner[1] * view.scale,
        view.y + corner[2] * view.scale,
        side,
        side,
        SHADE
      )
    end
  end
  Viewport.new():draw(screen, session, frame)
  local draft <close>, reason = files.draft(path)
  if draft then
    reason = select(2, screen:save(draft.path or path)) or select(2, draft:publish())
  end
  if reason then status.fail(status.FAULT, "cannot write '%s': %s", path, reason) end
end
