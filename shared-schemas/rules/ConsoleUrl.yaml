description: A page of the console, as it is registered with Cognito's app client.
x-hint: send an http:// or https:// URL
type: string
pattern: '^https?://[^\s\x00-\x1f\x7f]+$'
maxLength: 1024
examples: ["https://console.example.org/"]
