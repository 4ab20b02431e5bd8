-- What the specs of the arena and marshalling ask of a run.
local host = require "wits.host.callback"

local guest, kept = {}, {}

function guest.echo(_, ...) return ... end

function guest.relay(_, ...) return host(...) end

function guest.evaluate(_, code) return assert(load("local kept = ...; " .. code))(kept) end

--- Makes, grows and drops strings and tables of all sizes, checking each as it goes.
function guest.churn(_, seed, rounds)
  math.randomseed(seed)
  for _ = 1, rounds do
    local slot = math.random(200)
    local item = kept[slot]
    if item then
      assert(item.text == item.letter:rep(#item.text), "a string was overwritten")
      for i, value in ipairs(item) do
        assert(value == i + slot, "an array was overwritten")
      end
    end
    if item and math.random() < 0.5 then
      for i = #item + 1, #item + math.random(300) do
        item[i] = i + slot
      end
    else
      local letter = string.char(math.random(97, 122))
      kept[slot] = { letter = letter, text = letter:rep(math.floor(2 ^ (math.random() ^ 2 * 18))) }
    end
  end
  local total = 0
  for slot, item in pairs(kept) do
    total = total + slot * (#item + #item.text)
  end
  return total
end

return guest
