graph [
  node [
    id 0
    label "p"
  ]
  node [
    id 1
    label "a"
    area "13101"
  ]
  node [
    id 2
    label "&#39641;&#38;&#27211;"
  ]
  node [
    id 3
    label "b"
    area "27127"
  ]
  node [
    id 4
    label "lone"
  ]
  edge [
    source 0
    target 1
    weight 2.5
    kind "reply"
  ]
  edge [
    source 2
    target 3
    weight 1
  ]
]
