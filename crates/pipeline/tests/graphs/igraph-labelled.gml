Creator "igraph version 1.0.0 Sat Jan  2 17:54:18 2027"
Version 1
graph
[
  directed 1
  node
  [
    id 0
    name "p"
    area "None"
  ]
  node
  [
    id 1
    name "a"
    area "13101"
  ]
  node
  [
    id 2
    name "髙&amp;橋"
    area "None"
  ]
  node
  [
    id 3
    name "b"
    area "27127"
  ]
  node
  [
    id 4
    name "lone"
    area "None"
  ]
  edge
  [
    source 0
    target 1
    weight 2.5
  ]
  edge
  [
    source 2
    target 3
    weight 1
  ]
]
