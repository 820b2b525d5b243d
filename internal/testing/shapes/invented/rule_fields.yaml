        site: {type: string, nullable: true, maxLength: 8, description: Where the devices stand.}
        attempts: {type: integer, minimum: 1, default: 3, description: How often to try.}
        weight: {type: number, nullable: true, description: Its share.}
        modes: {type: array, uniqueItems: true, items: {type: string, enum: [read, write]}, default: [read], description: What it may do.}
        labels: {type: object, default: {}, description: Free-form labels.}
