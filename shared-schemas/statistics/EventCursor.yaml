description: A place in the feed of events. Its second and third parts are numbers, which give the order.
x-hint: send the `next` of the previous page
type: string
pattern: '^[0-9a-f]{12}(-[0-9]{1,15}){2,3}$'
maxLength: 60
examples: [5f3a9c01be47-1042-0]
