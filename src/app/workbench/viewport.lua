-- The picture of a run, for the window and for screenshots alike.
local Backdrop = require "wits.app.workbench.backdrop"
local Camera = require "wits.app.workbench.camera"
local captions = require "wits.app.workbench.captions"
local image = require "wits.gfx.image"
local markers = require "wits.app.workbench.markers"
local shapes = require "wits.app.workbench.shapes"
local theme = require "wits.app.workbench.theme"

local SMALLEST_AGENT = 1.25 -- its radius in points

---@class wits.ViewportFrame
---@field width number
---@field height number
---@field blend number from 0 at the tick before to 1 at the latest
---@field elapsed number seconds since the last frame
---@field underlay? fun(screen: wits.Image, view: wits.View) paints under the agents

---@class wits.Viewport
---@field camera wits.Camera
---@field shown { labels: boolean, routes: boolean, grid: boolean, states: boolean? }
---@field colors? integer[][] by machine and state, instead of the agents' own
---@field following? boolean whether the camera keeps to the selected agent
---@field selected? integer an agent's id
---@field selection? wits.Label where that agent was last drawn
---@field footer? number points at the bottom that the scene's HUD last took
---@field private backdrop wits.Backdrop
---@field private level? wits.LevelVersion what the backdrop shows
local Viewport = { WIDTH = 1280, HEIGHT = 800 }
Viewport.__index = Viewport

---@return wits.Viewport
function Viewport.new()
  local shown = { labels = true, routes = true, grid = true }
  return setmetatable({ camera = Camera.new(), backdrop = Backdrop.new(), shown = shown }, Viewport)
end

local function draw_selection(screen, view, agent)
  local x, y = Camera.on_screen(view, agent)
  local radius = math.max(agent.radius * view.scale, 3) + 3.5
  screen:circle(x, y, radius + 4, theme.faded(theme.ink, 0.15), 6)
  screen:circle(x, y, radius, theme.ink, 2)
end

---Points the camera without drawing. A scene's `draw` may count on a tick having run, so its
---failure here is no fault.
---@param session wits.Session
function Viewport:aim(session, width, height)
  local picture = session.connection:request("picture", { blend = 1, routes = true, draw = true })
    or session.connection:request("picture", { blend = 1, routes = true })
  if picture then self.camera:follow(picture, width, height, math.huge) end
end

---@param screen wits.Image
---@param session wits.Session
---@param frame wits.ViewportFrame
function Viewport:draw(screen, session, frame)
  local picture = session:picture {
    blend = frame.blend,
    routes = self.shown.routes,
    level = self.level,
    colors = self.colors,
  }
  if picture.level then
    self.backdrop:set_level(picture.level)
    self.level = picture.level.version
  end
  local camera, view = self.camera, self.camera.view
  local followed = self.following and self.selection
  if followed then
    picture.camera = {
      exact = true,
      x = followed.x,
      y = followed.y,
      zoom = picture.camera and picture.camera.zoom or 1,
    }
  end
  camera:follow(picture, frame.width, frame.height, frame.elapsed)
  local x, y = camera:to_world(view.width / 2, view.height / 2)
  local labels, selection = session:labels {
    selected = self.selected,
    box = self.shown.labels and { x, y, view.width / 2 / view.scale, view.height / 2 / view.scale },
  }
  self.selection = selection

  self.backdrop:draw(screen, view, picture.floor, self.shown.grid)
  shapes.draw(screen, view, picture.shapes)
  shapes.draw_routes(screen, view, picture.routes)
  if frame.underlay then frame.underlay(screen, view) end
  markers.draw(screen, picture.markers, view.x, view.y, view.scale, SMALLEST_AGENT)
  if selection then draw_selection(screen, view, selection) end
  captions.draw_labels(screen, view, labels, picture.texts)
  captions.draw_texts(screen, view, picture.texts)
  self.footer = captions.draw_hud(screen, view, picture.hud)
end

---Writes the latest tick as a PNG file, with none of the workbench's own panels.
---@param session wits.Session
---@param path string
---@param density? number
---@return true?, string? reason
function Viewport:save_screenshot(session, path, density)
  local view, width, height = self.camera.view, Viewport.WIDTH, Viewport.HEIGHT
  if density then
    width, height = view.width, view.height
  end
  local screen = image.new(width * (density or 1) + 0.5, height * (density or 1) + 0.5, density)
  self:draw(screen, session, { width = width, height = height, blend = 1, elapsed = math.huge })
  return screen:save(path)
end

return Viewport
