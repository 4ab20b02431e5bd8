-- Takes a saved game apart and puts it together again, as docs/save-format.md describes.
local saves = {}

local function checksum(bytes)
  local sum, padded = #bytes, bytes .. ("\0"):rep(8)
  for at = 1, #bytes + 1, 8 do
    sum = (sum ~ string.unpack("<i8", padded, at)) * 0x9e3779b97f4a7c15
    sum = sum ~ sum >> 32
  end
  return sum
end

---@return { name: string, body: string }[]
function saves.sections(save)
  local sections, at = {}, 25
  while at < #save - 8 do
    local name, body
    name, body, at = string.unpack("<s1s8", save, at)
    table.insert(sections, { name = name, body = body })
  end
  return sections
end

---The result has the format of `model`, and a right length and checksum.
function saves.join(sections, model)
  local parts = {}
  for position, section in ipairs(sections) do
    parts[position] = string.pack("<s1s8", section.name, section.body)
  end
  local body = table.concat(parts)
  local save = model:sub(1, 16) .. string.pack("<i8", #body + 32) .. body
  return save .. string.pack("<i8", checksum(save))
end

---What another release sees of a save: sections that are not its own, and may hold anything.
function saves.from_another_release(save)
  local sections = saves.sections(save)
  for _, section in ipairs(sections) do
    local part = section.name:match "^private %S+ (.*)"
    if part then
      section.name, section.body = "private 0.0.0 " .. part, section.body:reverse()
    end
  end
  table.insert(sections, 1, { name = "weather", body = "\255\255" })
  return saves.join(sections, save)
end

return saves
