"""The item pipelines, a module each. A user's own come before or after `store`."""

PIPELINES = {
    "crawler.pipelines.tree.TreePipeline": -30,
    "crawler.pipelines.join.JoinPipeline": -20,
    "crawler.pipelines.records.RecordsPipeline": -10,
    "crawler.pipelines.store.StorePipeline": 100,
}
