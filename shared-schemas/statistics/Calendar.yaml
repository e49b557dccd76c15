description: A period of the calendar. A `lifetime` never ends.
x-hint: send day, week, month, quarter, year or lifetime
type: string
enum: [day, week, month, quarter, year, lifetime]
examples: [day]
