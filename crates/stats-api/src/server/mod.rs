//! The router: validate against the contract, call the handler, write its answer. Generated: do not edit.

use crate::apis::{self, Api};
use axum::extract::Request;
use axum::http::Method;
use axum::response::Response;
use contract::{Contract, ContractError, Operation, Routes, respond};
use std::pin::pin;
use std::sync::Arc;

struct Service<A> {
    api: A,
    add_overrides: Operation,
    block_key: Operation,
    delete_control: Operation,
    delete_override: Operation,
    get_block: Operation,
    get_control: Operation,
    get_key: Operation,
    get_override: Operation,
    list_blocks: Operation,
    list_controls: Operation,
    list_overrides: Operation,
    put_control: Operation,
    put_override: Operation,
    replace_controls: Operation,
    unblock_key: Operation,
    capture_transaction: Operation,
    erase_key: Operation,
    reset_key: Operation,
    void_transaction: Operation,
    decide: Operation,
    list_denials: Operation,
    list_events: Operation,
    get_backup: Operation,
    get_caller: Operation,
    get_health: Operation,
    get_metrics: Operation,
    get_readiness: Operation,
    get_control_statistics: Operation,
    get_currencies: Operation,
    get_decimal_statistics: Operation,
    get_history: Operation,
    get_percentiles: Operation,
    get_statistics: Operation,
    get_top_keys: Operation,
    stream_statistics: Operation,
    check_transaction: Operation,
    delete_transactions: Operation,
    list_transactions: Operation,
    record_batch: Operation,
    record_transaction: Operation,
}

/// Routes every operation of the contract to its handler in `api`.
pub fn routes<A: Api>(contract: &Contract, api: A) -> Result<Routes, ContractError> {
    let service = Arc::new(Service {
        api,
        add_overrides: contract.operation("addOverrides")?,
        block_key: contract.operation("blockKey")?,
        delete_control: contract.operation("deleteControl")?,
        delete_override: contract.operation("deleteOverride")?,
        get_block: contract.operation("getBlock")?,
        get_control: contract.operation("getControl")?,
        get_key: contract.operation("getKey")?,
        get_override: contract.operation("getOverride")?,
        list_blocks: contract.operation("listBlocks")?,
        list_controls: contract.operation("listControls")?,
        list_overrides: contract.operation("listOverrides")?,
        put_control: contract.operation("putControl")?,
        put_override: contract.operation("putOverride")?,
        replace_controls: contract.operation("replaceControls")?,
        unblock_key: contract.operation("unblockKey")?,
        capture_transaction: contract.operation("captureTransaction")?,
        erase_key: contract.operation("eraseKey")?,
        reset_key: contract.operation("resetKey")?,
        void_transaction: contract.operation("voidTransaction")?,
        decide: contract.operation("decide")?,
        list_denials: contract.operation("listDenials")?,
        list_events: contract.operation("listEvents")?,
        get_backup: contract.operation("getBackup")?,
        get_caller: contract.operation("getCaller")?,
        get_health: contract.operation("getHealth")?,
        get_metrics: contract.operation("getMetrics")?,
        get_readiness: contract.operation("getReadiness")?,
        get_control_statistics: contract.operation("getControlStatistics")?,
        get_currencies: contract.operation("getCurrencies")?,
        get_decimal_statistics: contract.operation("getDecimalStatistics")?,
        get_history: contract.operation("getHistory")?,
        get_percentiles: contract.operation("getPercentiles")?,
        get_statistics: contract.operation("getStatistics")?,
        get_top_keys: contract.operation("getTopKeys")?,
        stream_statistics: contract.operation("streamStatistics")?,
        check_transaction: contract.operation("checkTransaction")?,
        delete_transactions: contract.operation("deleteTransactions")?,
        list_transactions: contract.operation("listTransactions")?,
        record_batch: contract.operation("recordBatch")?,
        record_transaction: contract.operation("recordTransaction")?,
    });
    let routes = Routes::default()
        .add(Method::GET, "/backup", &service, get_backup)?
        .add(Method::GET, "/blocks", &service, list_blocks)?
        .add(Method::GET, "/caller", &service, get_caller)?
        .add(Method::GET, "/controls", &service, list_controls)?
        .add(Method::PUT, "/controls", &service, replace_controls)?
        .add(Method::DELETE, "/controls/{name}", &service, delete_control)?
        .add(Method::GET, "/controls/{name}", &service, get_control)?
        .add(Method::PUT, "/controls/{name}", &service, put_control)?
        .add(Method::GET, "/controls/{name}/overrides", &service, list_overrides)?
        .add(Method::POST, "/controls/{name}/overrides", &service, add_overrides)?
        .add(Method::POST, "/decisions", &service, decide)?
        .add(Method::GET, "/denials", &service, list_denials)?
        .add(Method::GET, "/events", &service, list_events)?
        .add(Method::GET, "/health", &service, get_health)?
        .add(Method::DELETE, "/keys/{key}", &service, erase_key)?
        .add(Method::GET, "/keys/{key}", &service, get_key)?
        .add(Method::DELETE, "/keys/{key}/block", &service, unblock_key)?
        .add(Method::GET, "/keys/{key}/block", &service, get_block)?
        .add(Method::PUT, "/keys/{key}/block", &service, block_key)?
        .add(Method::DELETE, "/keys/{key}/counters", &service, reset_key)?
        .add(Method::DELETE, "/keys/{key}/overrides/{name}", &service, delete_override)?
        .add(Method::GET, "/keys/{key}/overrides/{name}", &service, get_override)?
        .add(Method::PUT, "/keys/{key}/overrides/{name}", &service, put_override)?
        .add(Method::GET, "/metrics", &service, get_metrics)?
        .add(Method::GET, "/ready", &service, get_readiness)?
        .add(Method::GET, "/statistics", &service, get_statistics)?
        .add(Method::GET, "/statistics/controls", &service, get_control_statistics)?
        .add(Method::GET, "/statistics/currencies", &service, get_currencies)?
        .add(Method::GET, "/statistics/decimal", &service, get_decimal_statistics)?
        .add(Method::GET, "/statistics/history", &service, get_history)?
        .add(Method::GET, "/statistics/percentiles", &service, get_percentiles)?
        .add(Method::GET, "/statistics/stream", &service, stream_statistics)?
        .add(Method::GET, "/statistics/top", &service, get_top_keys)?
        .add(Method::DELETE, "/transactions", &service, delete_transactions)?
        .add(Method::GET, "/transactions", &service, list_transactions)?
        .add(Method::POST, "/transactions", &service, record_transaction)?
        .add(Method::POST, "/transactions/batch", &service, record_batch)?
        .add(Method::POST, "/transactions/capture", &service, capture_transaction)?
        .add(Method::POST, "/transactions/check", &service, check_transaction)?
        .add(Method::POST, "/transactions/void", &service, void_transaction)?;
    Ok(routes)
}

async fn add_overrides<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::AddOverridesResponse as Answer;
    let (api, operation) = (&service.api, &service.add_overrides);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.add_overrides(path, headers, body, caller).await? {
            Answer::Stored => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn block_key<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::BlockKeyResponse as Answer;
    let (api, operation) = (&service.api, &service.block_key);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.block_key(path, headers, body, caller).await? {
            Answer::Blocked(header_1) => {
                respond::empty(204).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn delete_control<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::DeleteControlResponse as Answer;
    let (api, operation) = (&service.api, &service.delete_control);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        operation.ignored_body(request).await?;
        match api.delete_control(path, headers, caller).await? {
            Answer::Deleted => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn delete_override<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::DeleteOverrideResponse as Answer;
    let (api, operation) = (&service.api, &service.delete_override);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        let query = operation.query(request.uri())?;
        operation.ignored_body(request).await?;
        match api.delete_override(path, query, headers, caller).await? {
            Answer::Deleted => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn get_block<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::GetBlockResponse as Answer;
    let (api, operation) = (&service.api, &service.get_block);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        operation.no_query(request.uri())?;
        match api.get_block(path).await? {
            Answer::Ok(body, header_1) => {
                respond::json(200, &body).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn get_control<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::GetControlResponse as Answer;
    let (api, operation) = (&service.api, &service.get_control);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        operation.no_query(request.uri())?;
        match api.get_control(path).await? {
            Answer::Ok(body, header_1) => {
                respond::json(200, &body).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn get_key<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::GetKeyResponse as Answer;
    let (api, operation) = (&service.api, &service.get_key);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let query = operation.query(request.uri())?;
        match api.get_key(path, query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_override<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::GetOverrideResponse as Answer;
    let (api, operation) = (&service.api, &service.get_override);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        operation.no_query(request.uri())?;
        match api.get_override(path).await? {
            Answer::Ok(body, header_1) => {
                respond::json(200, &body).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn list_blocks<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::ListBlocksResponse as Answer;
    let (api, operation) = (&service.api, &service.list_blocks);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.list_blocks(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn list_controls<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::ListControlsResponse as Answer;
    let (api, operation) = (&service.api, &service.list_controls);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.list_controls().await? {
            Answer::Ok(body, header_1) => {
                respond::json(200, &body).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn list_overrides<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::ListOverridesResponse as Answer;
    let (api, operation) = (&service.api, &service.list_overrides);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let query = operation.query(request.uri())?;
        match api.list_overrides(path, query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn put_control<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::PutControlResponse as Answer;
    let (api, operation) = (&service.api, &service.put_control);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        let query = operation.query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.put_control(path, query, headers, body, caller).await? {
            Answer::Replaced(body, header_1) => {
                respond::json(200, &body).and_then(respond::header("ETag", header_1))
            }
            Answer::Created(body, header_1) => {
                respond::json(201, &body).and_then(respond::header("ETag", header_1))
            }
            Answer::Counting(body, header_1) => {
                respond::json(202, &body).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn put_override<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::PutOverrideResponse as Answer;
    let (api, operation) = (&service.api, &service.put_override);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.put_override(path, headers, body, caller).await? {
            Answer::Stored(header_1) => {
                respond::empty(204).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn replace_controls<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::ReplaceControlsResponse as Answer;
    let (api, operation) = (&service.api, &service.replace_controls);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        let query = operation.query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.replace_controls(query, headers, body, caller).await? {
            Answer::Ok(body, header_1) => {
                respond::json(200, &body).and_then(respond::header("ETag", header_1))
            }
            Answer::Counting(body, header_1) => {
                respond::json(202, &body).and_then(respond::header("ETag", header_1))
            }
        }
    });
    operation.answer(stub).await
}

async fn unblock_key<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::controls::UnblockKeyResponse as Answer;
    let (api, operation) = (&service.api, &service.unblock_key);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        let query = operation.query(request.uri())?;
        operation.ignored_body(request).await?;
        match api.unblock_key(path, query, headers, caller).await? {
            Answer::Unblocked => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn capture_transaction<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::corrections::CaptureTransactionResponse as Answer;
    let (api, operation) = (&service.api, &service.capture_transaction);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.capture_transaction(headers, body, caller).await? {
            Answer::Awaited => respond::empty(202),
            Answer::Captured => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn erase_key<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::corrections::EraseKeyResponse as Answer;
    let (api, operation) = (&service.api, &service.erase_key);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        operation.ignored_body(request).await?;
        match api.erase_key(path, headers, caller).await? {
            Answer::Erased => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn reset_key<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::corrections::ResetKeyResponse as Answer;
    let (api, operation) = (&service.api, &service.reset_key);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let (path, request) = operation.path(request).await?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        operation.ignored_body(request).await?;
        match api.reset_key(path, headers, caller).await? {
            Answer::Reset => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn void_transaction<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::corrections::VoidTransactionResponse as Answer;
    let (api, operation) = (&service.api, &service.void_transaction);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) = operation.body(request).await?;
        match api.void_transaction(headers, body, caller).await? {
            Answer::Awaited => respond::empty(202),
            Answer::Voided => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn decide<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::decisions::DecideResponse as Answer;
    let (api, operation) = (&service.api, &service.decide);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) = operation.one_pass_body(request, crate::decoders::decide).await?;
        match api.decide(headers, body, caller).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn list_denials<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::decisions::ListDenialsResponse as Answer;
    let (api, operation) = (&service.api, &service.list_denials);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.list_denials(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn list_events<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::events::ListEventsResponse as Answer;
    let (api, operation) = (&service.api, &service.list_events);
    let waiter = &operation.waiter();
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.list_events(query, waiter).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    waiter.answer(stub).await
}

async fn get_backup<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::operations::GetBackupResponse as Answer;
    let (api, operation) = (&service.api, &service.get_backup);
    let is_head = request.method() == Method::HEAD;
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.get_backup(caller, is_head).await? {
            Answer::Ok(download) => respond::download(download),
        }
    });
    operation.answer(stub).await
}

async fn get_caller<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::operations::GetCallerResponse as Answer;
    let (api, operation) = (&service.api, &service.get_caller);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.get_caller(caller).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_health<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::operations::GetHealthResponse as Answer;
    let (api, operation) = (&service.api, &service.get_health);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.get_health().await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_metrics<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::operations::GetMetricsResponse as Answer;
    let (api, operation) = (&service.api, &service.get_metrics);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.get_metrics().await? {
            Answer::Ok(body) => respond::text(200, body),
        }
    });
    operation.answer(stub).await
}

async fn get_readiness<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::operations::GetReadinessResponse as Answer;
    let (api, operation) = (&service.api, &service.get_readiness);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.get_readiness().await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_control_statistics<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetControlStatisticsResponse as Answer;
    let (api, operation) = (&service.api, &service.get_control_statistics);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        operation.no_query(request.uri())?;
        match api.get_control_statistics().await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_currencies<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetCurrenciesResponse as Answer;
    let (api, operation) = (&service.api, &service.get_currencies);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.get_currencies(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_decimal_statistics<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetDecimalStatisticsResponse as Answer;
    let (api, operation) = (&service.api, &service.get_decimal_statistics);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.get_decimal_statistics(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_history<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetHistoryResponse as Answer;
    let (api, operation) = (&service.api, &service.get_history);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.get_history(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_percentiles<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetPercentilesResponse as Answer;
    let (api, operation) = (&service.api, &service.get_percentiles);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.get_percentiles(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_statistics<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetStatisticsResponse as Answer;
    let (api, operation) = (&service.api, &service.get_statistics);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.get_statistics(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn get_top_keys<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::GetTopKeysResponse as Answer;
    let (api, operation) = (&service.api, &service.get_top_keys);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.get_top_keys(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn stream_statistics<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::statistics::StreamStatisticsResponse as Answer;
    let (api, operation) = (&service.api, &service.stream_statistics);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.stream_statistics(query).await? {
            Answer::Ok(events) => operation.stream(request.into_parts().0.headers, events),
        }
    });
    operation.answer(stub).await
}

async fn check_transaction<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::transactions::CheckTransactionResponse as Answer;
    let (api, operation) = (&service.api, &service.check_transaction);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) =
            operation.one_pass_body(request, crate::decoders::check_transaction).await?;
        match api.check_transaction(headers, body, caller).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn delete_transactions<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::transactions::DeleteTransactionsResponse as Answer;
    let (api, operation) = (&service.api, &service.delete_transactions);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        let query = operation.query(request.uri())?;
        operation.ignored_body(request).await?;
        match api.delete_transactions(query, headers, caller).await? {
            Answer::Forgotten => respond::empty(204),
        }
    });
    operation.answer(stub).await
}

async fn list_transactions<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::transactions::ListTransactionsResponse as Answer;
    let (api, operation) = (&service.api, &service.list_transactions);
    let stub = pin!(async move {
        operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let query = operation.query(request.uri())?;
        match api.list_transactions(query).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn record_batch<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::transactions::RecordBatchResponse as Answer;
    let (api, operation) = (&service.api, &service.record_batch);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, charge) =
            operation.one_pass_body(request, crate::decoders::record_batch).await?;
        match api.record_batch(headers, body, charge, caller).await? {
            Answer::Ok(body) => respond::json(200, &body),
        }
    });
    operation.answer(stub).await
}

async fn record_transaction<A: Api>(service: Arc<Service<A>>, request: Request) -> Response {
    use apis::transactions::RecordTransactionResponse as Answer;
    let (api, operation) = (&service.api, &service.record_transaction);
    let stub = pin!(async move {
        let caller = operation.authorize(request.uri(), request.headers()).await?;
        operation.no_unhonoured_headers(request.headers())?;
        let headers = operation.headers(request.headers())?;
        operation.no_query(request.uri())?;
        let (body, _charge) =
            operation.one_pass_body(request, crate::decoders::record_transaction).await?;
        match api.record_transaction(headers, body, caller).await? {
            Answer::Duplicate => respond::empty(200),
            Answer::Recorded => respond::empty(201),
            Answer::Expired => respond::empty(204),
        }
    });
    operation.answer(stub).await
}
