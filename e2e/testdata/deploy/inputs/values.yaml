shop:
  colour: grey
  seats: 1
  tag: none
