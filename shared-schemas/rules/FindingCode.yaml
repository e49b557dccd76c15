description: |
  - `LOOP`: following the redirect never ends, as from `/Docs` to `/docs` while case is ignored.
  - `CHAIN`: the redirect leads to another one.
  - `SHADOWED`: an earlier rule takes every request that this one would match, as `/shop/*` does for `/shop/sale`.
  - `NEVER_MATCHES`: no request can meet its conditions, such as a path of `old.html`, or `/café`, which browsers send as `/caf%C3%A9`.
  - `SURPRISING`: the edge reads it otherwise than it looks, such as `/price list.pdf`, which it splits at the space, or `:splat` in a stored rule.
  - `UNSAFE`: a request can make it leave the site, as with `/$1`, or keep the edge busy, as with `^/(a+)+$`.
  - `BEYOND_EDGE_PAGE`: it lies past the first 1 MB of its host and type, which is all that the edge reads.
  - `REJECTED_BY_CLOUDFRONT`: CloudFront answers 502 to the requests that it matches. A disabled rule gets no other finding.
  - `UNCHECKED`: it could not be checked in full. The message says why, and `otherSk` is a rule that took too long.
type: string
enum: [LOOP, CHAIN, SHADOWED, NEVER_MATCHES, SURPRISING, UNSAFE, BEYOND_EDGE_PAGE, REJECTED_BY_CLOUDFRONT, UNCHECKED]
examples: [CHAIN]
