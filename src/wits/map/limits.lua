-- What a map may ask for. docs/levels.md states these.
local codec = require "wits.codec"
local core = require "wits.core"

return {
  file = 256 << 20, -- bytes
  side = codec.widest_map,
  reach = 1000000, -- cells from the origin
  nesting = 100,
  links = core.most_links,

  -- Totals for one map, since compression and templates let a small file ask for a great deal.
  totals = {
    ["cells in its tile layers"] = 16 * codec.widest_map * codec.widest_map,
    ["cells under its tiles' collision shapes"] = 16 * codec.widest_map * codec.widest_map,
    ["different tiles"] = 1000000,
    ["points and properties in its objects"] = 4000000,
    ["metres of outline in its wall objects"] = 4000000,
  },
}
