# The example of `PUT /controls` has these too, so that it works on a demo.
- name: daily-spend
  description: What a card may spend in a day
  per: card
  inheritFrom: [company]
  window: { calendar: day, timeZone: America/New_York }
  currency: USD
  otherCurrencies: [EUR, JPY]
  maxSum: 1000
- name: card-testing
  description: Stops someone who tries out a list of stolen cards
  per: ip
  window: 1m
  maxCount: 5
  counts: attempts
- name: cards-per-device
  description: Reports a device that pays with many cards
  per: device
  window: 10m
  maxDistinct: { of: card, max: 3 }
  counts: attempts
  mode: shadow
- name: company-budget
  description: What all of a company's cards may spend together
  per: company
  window: { calendar: month, startDay: 15 }
  currency: USD
  maxSum: 10000
  warnAt: 0.8
- name: electronics-cap
  description: The most that one payment at an electronics shop may be
  when: ["mcc:5732"]
  currency: USD
  otherCurrencies: [EUR, JPY]
  maxAmount: 750
