generatorName: typescript-fetch
