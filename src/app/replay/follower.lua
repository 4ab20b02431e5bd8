-- Keeps a timeline up with a recording that is still being written.
local lfs = require "lfs"
local log = require "wits.app.cli.log"
local read_recording = require "wits.app.timeline.recording.reader"
local system = require "wits.os.system"

local PAUSE = 0.02 -- seconds between looks at a file that has nothing new
local PATIENCE = 1 -- seconds for which a new file may be unreadable, as its start is written

---@class wits.Follower
---@field recording wits.Recording
---@field failure? string why it has stopped following
---@field private size? integer the file's, at the last look
---@field private unreadable_since? number
local Follower = {}
Follower.__index = Follower

---Waits for the game to start, if need be.
---@param path string
---@return wits.Follower? follower
---@return string? reason
function Follower.open(path)
  if not lfs.attributes(path) then log.say(("waiting for '%s'"):format(path)) end
  local self = setmetatable({}, Follower)
  while not (self:reopen(path) or self.failure) do
    system.sleep(PAUSE)
  end
  return self.recording and self, self.failure
end

---@private
---@param path string
---@return boolean
function Follower:reopen(path)
  local recording, reason = read_recording(path)
  if recording or not lfs.attributes(path) then
    self.recording, self.unreadable_since = recording or self.recording, nil
    return recording ~= nil
  end
  self.unreadable_since = self.unreadable_since or system.clock()
  if system.clock() > self.unreadable_since + PATIENCE then self.failure = reason end
  return false
end

---Whether more may come.
---@return boolean
function Follower:is_live() return not (self.recording.whole or self.failure) end

---Adds what is new to the timeline. A file that no longer reads on is from a new run of the game.
---@param timeline wits.Timeline
---@return true? restarted
function Follower:update(timeline)
  local path = self.recording.path
  local size = lfs.attributes(path, "size")
  if self.failure or size == self.size and not self.unreadable_since then return end
  self.size = size
  if self.unreadable_since or self.recording:read_on() then self:reopen(path) end
  if self.failure then
    log.say(self.failure)
    return
  end
  local latest = self.recording.log
  if latest == timeline:log() then return end
  timeline.connection.settings = latest.settings
  timeline.player:load(latest)
  timeline:jump(latest.length)
  return true
end

---@param timeline wits.Timeline
---@return boolean more false once the recording is whole
function Follower:wait(timeline)
  while self:is_live() and not (timeline:is_past() or system.signal()) do
    system.sleep(PAUSE)
    self:update(timeline)
  end
  return timeline:is_past()
end

return Follower
