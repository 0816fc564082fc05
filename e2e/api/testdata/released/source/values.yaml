site: {colour: grey, seats: 1, tag: "1.30"}
