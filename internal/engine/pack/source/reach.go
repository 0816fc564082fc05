package source

// SourceOptions gives a stack the options within the parameters of any module that embeds them.
func (o *Options) SourceOptions() *Options { return o }
