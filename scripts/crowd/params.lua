-- The game's values, in metres and seconds. Edit one while playing, or try `--set margin=5`.
return {
  -- The match. Who plays is settled when the scene starts.
  length = 120,
  rivals = "Bottom Lower MiddleNoKill Middle Middle Senior",
  autoplay = false, -- an AI takes the player's place even in the window
  autoplay_tier = "Middle",
  start_ring = 28,
  start_size = 1,
  central_area = 60, -- the side of the square in which leaders patrol and revive

  -- Neutrals
  neutrals = 300,
  refill_rate = 5,
  amble_speed = 0.6,

  -- Leaders
  speed = 6,
  turn_rate = 2 * math.pi,
  reach = 1, -- plus reach_growth times the root of the size, up to most_reach
  reach_growth = 0.1,
  most_reach = 2.2,
  margin = 2, -- by which one crowd must exceed another to eat it
  share = 0.25, -- of the victim's size goes to the eater
  revival_delay = 3, -- longer than a think, or a brain can miss its own death
  revival_share = 0.5,
  least_revival_size = 5,

  -- How far the tiers see
  threat_range = 8,
  middle_food_range = 6,
  middle_prey_range = 7,
  senior_food_range = 10,
  senior_prey_range = 10,

  -- The brain
  shortest_leg = 3,
  longest_leg = 6,
  arrival = 1,
  chase_time = 3,
  cool_off = 2,
  flee_time = 3,
  safe_distance = 12, -- beyond threat_range, or a leader escapes and takes fright by turns

  -- Followers shown. They have no say in who wins.
  shown_each = 60,
  shown_total = 240,
}
