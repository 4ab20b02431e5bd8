-- The picture of a run, for the window and for screenshots alike.
local Backdrop = require "wits.app.workbench.backdrop"
local Camera = require "wits.app.workbench.camera"
local Captions = require "wits.app.workbench.captions"
local Framing = require "wits.app.workbench.framing"
local hud = require "wits.app.workbench.hud"
local image = require "wits.gfx.image"
local markers = require "wits.app.workbench.markers"
local shapes = require "wits.app.workbench.shapes"
local theme = require "wits.app.workbench.theme"

local SMALLEST_AGENT = 1.25 -- its radius in points
local HUD_ALLOWANCE = 30 -- points of height that a HUD usually takes from the level
local OPEN_VIEW = { width = 4, height = 3 } -- the shape to aim for, when no floor is shown whole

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
---@field content? wits.PaneContent what it last showed
---@field notes wits.Note[] that the underlay has added in this frame
---@field private backdrop wits.Backdrop
---@field private level? wits.LevelVersion what the backdrop shows
local Viewport = { WIDTH = 1280, HEIGHT = 800 }
Viewport.__index = Viewport

---@return wits.Viewport
function Viewport.new()
  local shown = { labels = true, routes = true, grid = true }
  local self = { camera = Camera.new(), backdrop = Backdrop.new(), shown = shown, notes = {} }
  return setmetatable(self, Viewport)
end

local function draw_selection(screen, view, agent)
  local x, y = Camera.on_screen(view, agent)
  local radius = math.max(agent.radius * view.scale, 3) + 3.5
  screen:circle(x, y, radius + 4, theme.faded(theme.ink, 0.15), 6)
  screen:circle(x, y, radius, theme.ink, 2)
end

---Blanks the edges of the view that are left to the HUD.
---@param opening wits.Rect
local function draw_surround(screen, view, opening)
  local left, top = opening.x // 1, opening.y // 1
  local right, bottom = math.ceil(opening.x + opening.width), math.ceil(opening.y + opening.height)
  screen:box(0, 0, view.width, top, theme.void)
  screen:box(0, bottom, view.width, view.height - bottom, theme.void)
  screen:box(0, top, left, bottom - top, theme.void)
  screen:box(right, top, view.width - right, bottom - top, theme.void)
end

---@param picture wits.Picture
---@return wits.PaneContent
local function content_of(picture)
  local floor, margins = picture.floor, 2 * Framing.MARGIN
  local is_whole = floor and not (picture.camera and picture.camera.zoom > 1)
  return {
    floor and is_whole and { width = floor[3] - floor[1], height = floor[4] - floor[2] }
      or OPEN_VIEW,
    spare_width = margins,
    spare_height = margins + HUD_ALLOWANCE,
  }
end

---Points the camera without drawing. A scene's `draw` may count on a tick having run, so its
---failure here is no fault.
---@param screen wits.Image
---@param session wits.Session
function Viewport:aim(screen, session, width, height)
  local picture = session.connection:request("picture", { blend = 1, routes = true, draw = true })
    or session.connection:request("picture", { blend = 1, routes = true })
  if not picture then return end
  local blocks = hud.lay_out(screen, picture.hud, width, height)
  self.camera:follow(picture, blocks, width, height, math.huge)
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
  self.content, self.notes = content_of(picture), {}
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
  local blocks = hud.lay_out(screen, picture.hud, frame.width, frame.height)
  camera:follow(picture, blocks, frame.width, frame.height, frame.elapsed)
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
  local captions = Captions.new(screen, view, blocks)
  captions:draw_texts(picture.texts)
  captions:draw_labels(labels, self.notes)
  if camera.opening then draw_surround(screen, view, camera.opening) end
  hud.draw(screen, blocks)
  self.footer = hud.footer(blocks, view.height)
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
