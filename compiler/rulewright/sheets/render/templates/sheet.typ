// The document arrives as JSON. Its strings are only ever shown, and never evaluated.
#let doc = json(bytes(sys.inputs.document))

#let accent = rgb("#7b2418")
#let gold = rgb("#b98f3e")
#let tint = rgb("#f5edda")
#let grey = rgb("#5f554a")
#let ruled = 0.4pt + rgb("#bdb09a")

#set document(title: doc.title, date: none, keywords: (sys.inputs.mark,))
#set page(paper: sys.inputs.paper)
#set text(font: "Libertinus Serif", size: 9.6pt, fill: rgb("#1d1815"), hyphenate: false, lang: doc.language.split("-").first())
#show "\u{200b}": box()
#show regex("https?://[!-~]{12,}"): box
#set par(leading: 0.5em, spacing: 0.8em)
#set list(marker: text(fill: accent, "•"), spacing: 0.62em)
#set enum(numbering: n => text(fill: accent, weight: "bold", str(n) + "."), spacing: 0.62em)
// The built-in shapes and stars are small beside the letters.
#show regex("[\u{25a0}-\u{27bf}]"): set text(size: 1.3em, top-edge: 0.5em)
#show heading: set text(fill: accent)
#show heading: set par(leading: 0.35em)
#show heading.where(level: 1): it => block(
  width: 100%, above: 1.25em, below: 0.55em, sticky: true, inset: (bottom: 0.25em),
  stroke: (bottom: 0.9pt + gold), smallcaps(it.body),
)
#show heading.where(level: 2): set block(above: 1.15em, below: 0.55em)
#show heading.where(level: 3): it => block(above: 1.15em, below: 0.42em, sticky: true, text(size: 1.15em, smallcaps(it.body)))

#let anchored(node) = if node.anchor != "" [#metadata(none)#label(node.anchor)]

#let inline(parts) = for part in parts {
  if type(part) == str {
    part
  } else {
    let inner = inline(part.content)
    if part.sort == "link" {
      if part.target == "" { inner }
      else if part.external { link(part.target, underline(stroke: gold, inner)) }
      else { link(label(part.target), inner) }
    }
    else if part.style == "break" { linebreak() }
    else if part.style == "strong" { strong(inner) }
    else if part.style == "emph" { emph(inner) }
    else if part.style == "lead" { text(fill: accent, weight: "bold", inner) }
    else if part.style == "quiet" { text(fill: grey, style: "italic", inner) }
    else if part.style == "code" { text(font: "DejaVu Sans Mono", size: 0.8em, inner) }
    else if part.style == "tag" { text(fill: accent, size: 0.72em, tracking: 0.04em, upper(inner)) }
    else {
      box(inset: (x: 0.1em), box(
        stroke: 0.5pt + accent, fill: white, radius: 0.2em, inset: (x: 0.28em), outset: (y: 0.2em),
        text(size: 0.88em, inner),
      ))
    }
  }
}

#let page-of(link-node) = context {
  link(label(link-node.target), str(locate(label(link-node.target)).page()))
}

#let grid-of(node) = {
  set text(size: 0.9em * node.zoom)
  set par(leading: 0.45em)
  let count = node.header.len()
  let side(at) = if node.centred.at(at) { center } else { left }
  // A first column of no width spans what must stay together: a row and its note, and the two
  // rows at each end, so that none is stranded.
  let last = node.rows.len() - 1
  let held(at) = at > 0 and at <= last and not (node.rows.at(at).long or node.rows.at(at - 1).long) and (
    node.rows.at(at).continues or at in (1, last)
  )
  let span(at) = 1 + int(node.rows.at(at).note.len() > 0) + if held(at + 1) { span(at + 1) } else { 0 }
  let (cells, band) = ((), 0)
  for (number, row) in node.rows.enumerate() {
    band += int(not row.continues)
    let fill = if calc.odd(band) { tint }
    if not held(number) {
      cells.push(table.cell(rowspan: span(number), breakable: row.long, inset: 0pt, none))
    }
    for (at, cell) in row.cells.enumerate() {
      cells.push(table.cell(
        fill: fill, align: side(at), breakable: row.long,
        if at == 0 { anchored(row) } + inline(cell),
      ))
    }
    if row.note.len() > 0 {
      let inset = (left: 1.1em, top: 0.12em, bottom: 0.42em)
      cells.push(table.cell(colspan: count, fill: fill, inset: inset, inline(row.note)))
    }
  }
  let titles = node.header.enumerate().map(((at, title)) => table.cell(
    align: side(at) + bottom, text(fill: accent, weight: "bold", size: 0.92em, title),
  ))
  let legend = if node.legend.len() > 0 {
    let words = text(fill: grey, size: 0.88em, inline(node.legend))
    (table.footer(table.cell(colspan: count + 1, stroke: (top: 0.5pt + gold), words)),)
  } else {
    (table.hline(stroke: 0.5pt + gold),)
  }
  let short = node.rows.len() <= 6 and node.rows.all(row => row.note.len() == 0 and not row.long)
  block(above: 0.9em, below: 1em, breakable: not short, table(
    columns: (0pt, ..node.shares.map(share => share * 1fr)),
    stroke: none,
    inset: (x: 0.35em, y: 0.36em),
    table.header(none, ..titles, table.hline(stroke: 0.6pt + accent)),
    ..cells,
    ..legend,
  ))
}

// Rows as plain blocks, under a header that comes round again, in less than half the memory.
#let ledger-of(node) = {
  set text(size: 0.9em * node.zoom)
  let widths = node.shares.map(share => share / node.shares.sum() * 100%)
  let starts = range(widths.len()).map(at => widths.slice(0, at).sum(default: 0%))
  let band = block.with(width: 100%, spacing: 0pt, inset: (x: 0.35em, y: 0.36em))
  let titles = node.header.map(title => text(fill: accent, weight: "bold", size: 0.92em, title))
  let header = band(sticky: true, stroke: (bottom: 0.6pt + accent), grid(columns: widths, align: bottom, ..titles))
  for (number, row) in node.rows.enumerate() {
    if calc.rem(number, 20) == 0 { header }
    band(breakable: row.long, fill: if calc.even(number) { tint }, {
      let (name, ..others) = row.cells.map(inline)
      if node.wrapping.at(number) {
        block(below: 0.5em, grid(columns: widths, anchored(row) + name, ..others))
      } else {
        for (at, cell) in others.enumerate(start: 1) { place(dx: starts.at(at), cell) }
        anchored(row) + name + if row.note.len() > 0 { linebreak() }
      }
      inline(row.note)
    })
  }
}

#let form-of(node) = {
  set text(size: 0.9em)
  let titles = node.header.map(title => text(fill: accent, weight: "bold", size: 0.92em, title))
  let cells = node.rows.map(row => row.cells.map(cell => box(height: 1em, baseline: 20%) + inline(cell)))
  block(above: 0.5em, table(
    columns: node.shares.map(share => share * 1fr),
    align: (at, _) => bottom + if node.centred.at(at) { center } else { left },
    stroke: (at, row) => if row == 0 { (bottom: 0.6pt + accent) } else {
      (bottom: ruled, left: if at > 0 { ruled })
    },
    inset: (x: 0.4em, y: 0.48em),
    ..titles,
    ..cells.flatten(),
  ))
}

// As wide as there is room for, unless that would make it too tall or too coarse.
#let picture(node, most) = layout(room => {
  let drawn(..size) = image(node.file, alt: node.words, ..size)
  let width = if node.scales { room.width } else { calc.min(room.width, measure(drawn()).width) }
  if measure(drawn(width: width)).height > most.to-absolute() { drawn(height: most) } else { drawn(width: width) }
})

#let figures-of(node) = {
  let framed = doc.layout == "character"
  let labels = node.labels.map(words => text(fill: accent, weight: "bold", size: 0.8em, words))
  let values = node.values.map(value => text(size: if framed { 1.6em } else { 1.1em }, inline(value)))
  set par(leading: 0.3em)
  let rules = if not framed and doc.layout != "cards" { (y: 0.5pt + gold) }
  block(above: 0.6em, below: 0.6em, breakable: false, sticky: doc.layout == "book", stroke: rules, grid(
    columns: (1fr,) * labels.len(),
    column-gutter: if framed { 0.5em } else { 0pt },
    fill: (_, y) => if doc.layout == "cards" or (node.for_pencil and y == 0) { tint },
    stroke: (_, y) => if framed { (x: 0.7pt + gold) + if y == 0 { (top: 0.7pt + gold) } else { (bottom: 0.7pt + gold) } },
    align: center + horizon,
    inset: (_, y) => if y == 0 { (top: 0.4em, bottom: 0.3em, x: 0.1em) } else { (bottom: 0.45em) },
    ..labels,
    ..values.map(value => if framed { stack(dir: ltr, box(height: if node.for_pencil { 3.6em } else { 2.3em }), value) } else { value }),
  ))
}

// A few words under a heading, or a title alone, must not be left behind by what they introduce.
#let introduces(before, node, next) = {
  let content = node.content
  let is-title = content.len() == 1 and type(content.first()) != str
  let is-short = content.all(part => type(part) != str or part.len() < 120) and content.len() <= 3
  let is-first = before.sort == "heading"
  let is-topic = next.sort == "heading" and next.level == 2 and is-first and before.level == 1
  let opens-a-block = is-short and next.sort == "figures" and doc.layout == "book"
  opens-a-block or (is-topic or next.sort in ("items", "grid")) and (is-title or (is-short and is-first))
}

#let blocks(nodes) = for (at, node) in nodes.enumerate() {
  let before = if at > 0 { nodes.at(at - 1) } else { (sort: none) }
  let next = nodes.at(at + 1, default: (sort: none))
  if node.sort == "paragraph" {
    let words = anchored(node) + inline(node.content)
    let next-role = next.at("role", default: "")
    if node.role == "title" {
      let words = text(fill: accent, weight: "bold", size: 1.08em, smallcaps(words))
      block(width: 100%, above: 0.95em, below: 0.55em, sticky: true, inset: (bottom: 0.25em), stroke: (bottom: 0.5pt + accent), words)
    } else if node.role == "subtitle" {
      block(above: 0.42em, below: 0.7em, sticky: true, text(fill: grey, style: "italic", words))
    } else if node.role == "fact" {
      let ends = next.sort in (none, "heading")
      let gap = if next-role == "fact" { 0.48em } else { 0.75em }
      block(above: 0.48em, below: gap, sticky: next-role == "fact" or next-role == "" and doc.layout == "book" and not ends, par(hanging-indent: 1em, words))
    } else if introduces(before, node, next) { block(sticky: true, par(words)) } else { par(words) }
  } else if node.sort == "picture" {
    let most = if doc.layout == "cards" { 9em } else if doc.layout == "book" { 150mm } else { 70mm }
    block(width: 100%, align(center, picture(node, most)))
  } else if node.sort == "_spanning" {
    place(auto, scope: "parent", float: true, clearance: 1.2em, block(width: 100%, align(left, {
      block(below: 0em, text(fill: accent, weight: "bold", smallcaps(node.caption)))
      grid-of(node.grid)
    })))
  } else if node.sort == "box" and node.style == "steps" {
    block(breakable: node.long, above: 1.15em, blocks(node.blocks))
  } else if node.sort == "heading" {
    let heads-blocks = next.at("level", default: 0) == 3
    let size = if doc.layout == "book" and (node.level == 1 or heads-blocks) { 1.25em } else { 1em }
    let title = heading(level: node.level, node.text)
    text(size: size, if node.anchor == "" { title } else [#title#label(node.anchor)])
    if node.marks.len() > 0 { block(sticky: true, above: 0em, below: 0.6em, inline(node.marks)) }
  } else if node.sort == "grid" {
    if node.ruled { form-of(node) } else if node.wrapping != none { ledger-of(node) } else { grid-of(node) }
  } else if node.sort == "items" {
    let items = node.items.map(blocks)
    if node.start == none { list(tight: false, ..items) } else { enum(tight: false, start: node.start, ..items) }
  } else if node.sort == "box" {
    let (colour, fill, stroke) = (
      example: (rgb("#465425"), rgb("#eff2e5"), (left: 2pt + rgb("#75864f"))),
      entry: (accent, tint, none),
      quote: (accent, none, (left: 2pt + gold)),
    ).at(node.style)
    block(width: 100%, above: 1em, below: 1em, fill: fill, stroke: stroke, inset: 0.7em, breakable: node.long, {
      set text(size: 0.94em)
      set par(spacing: 0.7em)
      // The rules are drawn apart, so that a block that runs on doesn't seem to end at the break.
      let rule(dy) = if node.style == "entry" { place(dx: -0.745em, dy: dy, line(length: 100% + 1.49em, stroke: 1.3pt + accent)) }
      if node.title.len() > 0 {
        let title = anchored(node) + text(fill: colour, weight: "bold", inline(node.title))
        block(sticky: true, below: 0.5em, if node.style == "entry" { rule(-0.745em) + text(size: 1.45em, smallcaps(title)) } else { title })
      }
      blocks(node.blocks)
      rule(0.745em)
    })
  } else if node.sort == "figures" {
    if before.sort == "figures" and doc.layout != "character" { v(-0.6em) }
    figures-of(node)
  } else if node.sort == "blanks" {
    block(above: 0em, stack(..(box(width: 100%, height: 1.85em, stroke: (bottom: ruled)),) * node.count))
  } else if node.sort == "verbatim" {
    par(text(font: "DejaVu Sans Mono", size: 0.8em, node.text))
  } else if node.style == "contents" {
    text(size: 1.25em, heading(bookmarked: false, "Contents"))
    set par(spacing: 0.55em)
    for each in node.links {
      par(inline((each,)) + " " + box(width: 1fr, text(fill: gold, repeat(gap: 0.2em, "."))) + " " + page-of(each))
    }
  } else {
    set text(size: 0.9em)
    let initials = node.initials
    context for (letter, links) in initials {
      for (part, some) in links.chunks(200).enumerate() {
        let entries = some.map(each => {
          let number = str(locate(label(each.target)).page())
          let number = if links.len() > 200 { number } else { text(fill: accent, number) }
          link(label(each.target), each.content.first() + "\u{a0}" + number)
        })
        par(hanging-indent: 1.4em, box(width: 1.4em, if part == 0 { text(fill: accent, strong(letter)) }) + entries.join(", "))
      }
    }
  }
}

// The body in the largest type, up to `most` times the usual, at which it is no taller than `room`.
#let fitted(body, width, room, most) = {
  let scale = most
  while scale > 0.2 and measure(text(size: scale * 1em, body), width: width).height > room {
    scale *= 0.95
  }
  text(size: scale * 1em, body)
}

// For a place that has one line.
#let brief(words) = if words.clusters().len() > 48 { words.clusters().slice(0, 46).join() + "…" } else { words }

#let running-foot = context {
  set text(size: 8pt, fill: grey)
  let number = here().page()
  let sections = query(heading.where(level: 1, bookmarked: auto))
  let begun = sections.filter(each => each.location().page() <= number)
  let folio = text(fill: accent, weight: "bold", size: 9pt, str(number))
  let section = if begun.len() > 0 { brief(begun.last().body.at("text", default: "")) }
  grid(
    columns: (1fr, 1fr, auto), column-gutter: 1em, align: (left, right, right),
    smallcaps(brief(doc.title)), section, folio,
  )
}

#let cover() = page(margin: 18mm, align(center, {
  set par(leading: 0.3em)
  v(1fr)
  par(text(size: if doc.title.len() > 40 { 26pt } else { 44pt }, fill: accent, weight: "bold", smallcaps(doc.title)))
  par(text(size: 14pt, fill: grey, style: "italic", doc.subtitle))
  v(8mm)
  picture(doc.cover, 180mm)
  v(1.4fr)
}))

#let book() = {
  if doc.cover != none { cover() }
  set page(columns: 2, margin: (x: 16mm, top: 17mm, bottom: 20mm), footer: running-foot)
  set columns(gutter: 7mm)
  place(top + center, scope: "parent", float: true, clearance: 1.6em, block(width: 100%, {
    set par(leading: 0.3em, spacing: 0.5em)
    let size = if doc.title.len() > 70 { 18pt } else { 36pt }
    v(6mm)
    par(text(size: size, fill: accent, weight: "bold", smallcaps(doc.title)))
    if doc.subtitle != "" { v(2mm) + par(text(size: 12pt, fill: grey, style: "italic", doc.subtitle)) }
    v(4mm)
    stack(spacing: 2.2pt, line(length: 100%, stroke: 1.4pt + gold), line(length: 100%, stroke: 0.5pt + gold))
  }))
  blocks(doc.front + doc.blocks)
}

// Ruled lines, down to the foot of whatever room is left.
#let notes(titled: true) = layout(rest => if rest.height > 22mm {
  let title = if titled { v(4mm) + heading(level: 2, bookmarked: false, "Notes") }
  let count = int((rest.height - measure(title).height - 2mm) / 1.85em.to-absolute())
  title + blocks(((sort: "blanks", count: count),))
})

#let screen() = context {
  let (across, down) = (page.height - 20mm, page.width - 29mm)
  let foot = context text(size: 7pt, fill: grey, h(1fr) + str(here().page()))
  let head = {
    text(size: 13pt, fill: accent, weight: "bold", smallcaps(brief(doc.title)))
    h(1fr)
    text(size: 8pt, fill: grey, style: "italic", doc.subtitle)
  }
  let body = blocks(doc.blocks)
  let width(count) = (across - (count - 1) * 4.5mm) / count
  // Tables are planned for a column of so many letters, so a narrower one takes smaller type.
  let most(count) = width(count) / 85mm
  // Columns end a little short, since a row or a heading may not be split.
  let fits((pages, count, scale)) = {
    measure(text(size: scale * 1em, body), width: width(count)).height < pages * count * down * 0.9
  }
  let plan = ((1, 3, 0.9), (1, 4, 0.72), (2, 3, 0.85)).find(fits)
  let (pages, count, ..) = if plan == none { (2, 4) } else { plan }
  set page(flipped: true, columns: count, margin: (x: 10mm, top: 18mm, bottom: 11mm), header: head, footer: foot)
  set columns(gutter: 4.5mm)
  fitted(body, width(count), pages * count * down * 0.9, most(count))
  context {
    let used = int((here().position().x - 9mm) / width(count)) + 1
    for at in range(used, count) { colbreak() + block(height: down - 1mm, notes(titled: at == used)) }
  }
}

#let card(node) = block(width: 2.5in, height: 3.5in, inset: 3mm, block(
  width: 100%, height: 100%, stroke: 0.6pt + gold, radius: 2mm, inset: 2.2mm,
  grid(
    rows: (auto, 1fr, auto), columns: 100%,
    block(width: 100%, stroke: (bottom: 0.9pt + gold), inset: (bottom: 1.3mm), {
      set par(leading: 0.3em)
      set text(size: 10.5pt, fill: accent)
      grid(columns: (1fr, auto), column-gutter: 1mm, heading(level: 2, node.title), text(size: 12pt, node.badge))
      block(above: 1.6mm, text(size: 8pt, fill: grey, style: "italic", node.subtitle))
    }),
    pad(y: 1.6mm, layout(room => fitted(
      { set par(spacing: 0.7em, leading: 0.42em); blocks(node.blocks) }, room.width, room.height, calc.min(1, 1.1 * node.scale),
    ))),
    align(center, text(size: 6pt, fill: grey, smallcaps(brief(doc.title)))),
  ),
))

#let cards() = {
  set page(margin: 0pt)
  for sheet in doc.blocks.chunks(9) {
    page(align(center + horizon, box(width: 7.5in, height: 10.5in, {
      set align(left + top)
      for at in range(4) {
        for y in (-5mm, 10.5in + 1mm) { place(dx: at * 2.5in, dy: y, line(length: 4mm, angle: 90deg, stroke: 0.3pt)) }
        for x in (-5mm, 7.5in + 1mm) { place(dx: x, dy: at * 3.5in, line(length: 4mm, stroke: 0.3pt)) }
      }
      grid(columns: 3, ..sheet.map(card))
    })))
  }
}

// What stands before the first heading, and then each heading with what follows it.
#let sections-of(node) = {
  let sections = ((),)
  for each in node.blocks {
    if each.sort == "heading" { sections.push(()) }
    sections.last().push(each)
  }
  sections.map(blocks)
}

#let masthead(node) = {
  let name = if node.title == "" { box(height: 22pt, align(bottom, text(fill: accent, strong("Name")))) } else {
    text(size: if node.title.len() > 40 { 1.5em } else { 2.4em }, heading(level: 2, smallcaps(node.title)))
  }
  block(stroke: (bottom: 1.4pt + gold), inset: (bottom: 0.5em), grid(
    columns: (3fr, 2fr), align: (left + bottom, right + bottom),
    name, text(fill: grey, style: "italic", node.subtitle + " · " + brief(doc.title)),
  ))
}

// Parts side by side in two columns, cut where that leaves them most nearly level.
#let levelled(parts, width) = {
  let heights = parts.map(each => measure(each, width: width / 2).height + 12pt)
  let taller(at) = calc.max(heights.slice(0, at).sum(default: 0pt), heights.slice(at).sum(default: 0pt))
  let cut = range(parts.len(), -1, step: -1).sorted(key: taller).first()
  grid(columns: (1fr, 1fr), column-gutter: 7mm, parts.slice(0, cut).join(), parts.slice(cut).join())
}

// On one page if a little shrinking will do it, and else on as many as it takes.
#let encounter(node) = page(margin: 13mm, context {
  let (across, down) = (page.width - 26mm, page.height - 27mm)
  let head = masthead(node) + sections-of(node).first()
  let parts = node.blocks.filter(each => each.sort == "box" and each.style == "entry").map(each => blocks((each,)))
  let room = down - measure(head, width: across).height - 1em.to-absolute()
  let body = levelled(parts, across)
  head
  if measure(text(size: 0.84em, body), width: across).height < room { fitted(body, across, room, 0.98) } else {
    columns(2, gutter: 7mm, text(size: 0.94em, parts.join()))
  }
})

#let character(node) = page(margin: 13mm, layout(room => {
  let (opening, ..lists) = sections-of(node)
  let body = {
    masthead(node)
    opening
    v(0.7em)
    levelled(lists, room.width)
  }
  block(height: room.height, grid(
    rows: (auto, 1fr), columns: 100%,
    fitted(body, room.width, room.height, 1.05),
    notes(),
  ))
}))

#if doc.layout == "book" { book() }
#if doc.layout == "screen" { screen() }
#if doc.layout == "cards" { cards() }
#if doc.layout == "encounter" { doc.blocks.map(encounter).join() }
#if doc.layout == "character" { doc.blocks.map(character).join() }
